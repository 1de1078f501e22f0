"""CSV and TSV: every row is read, reported as skipped, or asked about."""

import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer.corpus import CorpusFile
from tests.corpus.saved import TEXTS, documents, read, spreadsheet

SENTENCES = ["The cat sat on the mat.", "It was warm in the sun", "Nobody came to wake it"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [("text",), ("id", "Text "), ("", "text", "score"), ("#id", "text"), ("n", "Avis")])
@pytest.mark.parametrize(
    "above", ["", "sep=_\n", "Reviews of 2026__\n__\n\n", "# made by a script, in 2026\n", "Export\nBy the shop\n\n"]
)
def test_layouts(separator, header, above):
    rows = [[text if name.strip() in ("text", "Text", "Avis") else "1,5" for name in header] for text in TEXTS]
    above = above.replace("__", separator * (len(header) - 1)).replace("_", separator)
    content = above + spreadsheet([header, *rows], separator) + separator * (len(header) - 1) + "\n  \n"
    assert documents("a.csv", content) == TEXTS


@given(
    st.lists(st.text('ab "\t,;\r\n', min_size=1).filter(str.strip), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
)
def test_whatever_the_csv_module_writes(texts, separator, quoting):
    rows = [["id", "text", "label"], *([number, text, 0] for number, text in enumerate(texts))]
    assert documents("a.csv", spreadsheet(rows, separator, quoting=quoting, lineterminator="\r\n")) == texts


@pytest.mark.parametrize(
    "texts",
    [
        ['"Hello," he said.', "plain"],
        ['"We will go on', "second row", 'and that is all."', "fourth"],
        ['"A whole quotation."', "plain"],
        ['"Never closed', "plain"],
        ["plain"] * 60_000 + ['"Late," he said.'],
    ],
    ids=["opens", "spans rows", "whole", "unclosed", "late"],
)
def test_an_unquoted_tsv_keeps_its_quotation_marks_and_rows(texts):
    assert documents("a.tsv", "sentence\tlabel\n" + "".join(f"{text}\t1\n" for text in texts)) == texts


def test_a_quoted_tsv_whose_first_quote_comes_late():
    texts = ["a plain row"] * 30_000 + TEXTS
    assert documents("a.tsv", spreadsheet([["id", "text"], *enumerate(texts)], "\t")) == texts


@pytest.mark.parametrize(
    "content",
    [
        spreadsheet([text] for text in SENTENCES),
        spreadsheet(enumerate(SENTENCES)),
        spreadsheet(zip(SENTENCES, "101", strict=True), "\t"),
        spreadsheet(["ham", text] for text in SENTENCES),
        spreadsheet([number, "text", text] for number, text in enumerate(SENTENCES)),
        spreadsheet([["review"], *zip(SENTENCES)]),
        spreadsheet([["Export of 2026"], [], ["review"], *zip(SENTENCES)]),
        spreadsheet([text, ""] for text in ["review", *SENTENCES]),
        pd.Series(SENTENCES).to_csv(),
        pd.Series(SENTENCES).to_csv(index=False),
    ],
)
def test_the_first_row_is_text_unless_it_is_clearly_a_header(content):
    assert documents("a.csv", content) == SENTENCES


def test_a_first_row_that_may_be_either_is_asked_about():
    content = spreadsheet(zip(["Superb", *SENTENCES]))
    with pytest.raises(explorer.ExplorerError, match=r"may be a header or text.*'Superb'.*'1'"):
        documents("a.csv", content)
    assert documents("a.csv", content, column="Superb") == SENTENCES
    assert documents("a.csv", content, column=1) == ["Superb", *SENTENCES]


def test_sentences_are_not_cut_at_their_commas():
    with pytest.raises(explorer.ExplorerError, match="Name the column"):
        documents("a.csv", "Well, I liked it a great deal.\nYes, it was good enough.\n")


def test_a_space_after_each_separator_is_not_text():
    assert documents("a.csv", 'id, text\n1, plain\n2, "with, comma"\n') == ["plain", "with, comma"]


def test_titles_repeated_headers_and_rows_without_text_are_reported():
    content = b"Export of 2026\nid,text\n1,one\n2,\n,\nid,text\n3\n4,two\n"
    found, reading = read(CorpusFile("a.csv", content))
    assert (found, reading.header_lines, reading.rows_without_column) == (["one", "two"], 2, 2)


@pytest.mark.parametrize(
    "content", ["\tindented\n\tlines\n", "Chapter\tone of them\nIt began\nand ended\n", "text\nab\n"]
)
def test_a_text_file_is_not_taken_for_a_table(content):
    assert documents("a.txt", content) == content.splitlines()
