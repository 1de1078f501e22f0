import pandas as pd
import pytest

import explorer
from explorer import limits
from explorer.analysis.train.corpora import training_corpora
from explorer.analysis.train.result import check_size
from explorer.corpus import CorpusFile
from explorer.corpus.joining import joined
from explorer.errors import ExplorerError

TEXT = "café au lait\n\n    indented; too\n"


def text_of(corpus, column=None, whole_files=False):
    return joined(corpus, column, whole_files, check_size).text


@pytest.mark.parametrize("title", training_corpora())
def test_each_bundled_corpus_fills_the_pages_first_vocabulary(title):
    assert explorer.train(training_corpora()[title], 1000).tokenizer.outline.vocab_size == 1000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("saved", [TEXT, TEXT.replace("\n", "\r\n"), TEXT.rstrip()])
def test_a_text_file_reads_the_same_however_it_was_saved(saved, encoding):
    assert text_of(CorpusFile("a.txt", saved.encode(encoding))) == TEXT


def test_whole_files_keep_their_line_ends():
    assert text_of([CorpusFile("a.py", b"a\r\n"), CorpusFile("b.py", b"b")], whole_files=True) == "a\r\nb\n"


def test_tables_give_their_text_column_and_say_which():
    files = [CorpusFile("a.csv", b"id;text\r\n1;one\r\n3;\r\n2;two\r\n"), CorpusFile("b.jsonl", b'{"line": "three"}\n')]
    text, reading = joined(files, None, False, check_size)
    assert (text, reading.columns, reading.documents) == ("one\ntwo\nthree\n", ["text", "line"], 3)


def test_a_file_longer_than_one_read_is_whole():
    text = "0123456789 " * 600_000 + "\n"
    assert text_of(CorpusFile("a.txt", text.encode())) == text


def test_a_string_that_names_a_file_trains_on_the_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text(TEXT, "utf-8")
    expected = explorer.train(TEXT, 300)
    table = pd.DataFrame({"mine": [TEXT], "other": ["Some other text"]})
    for corpus, options in [("corpus.txt", {}), (["corpus.txt"], {}), (tmp_path, {}), (table, {"column": "mine"})]:
        assert explorer.train(corpus, 300, **options).tokenizer.data == expected.tokenizer.data
    assert "2 documents, one per line, from corpus.txt" in explorer.train("corpus.txt", 300)._repr_html_()
    assert explorer.train(explorer.Texts("corpus.txt"), 300).corpus_bytes == len("corpus.txt\n")
    with pytest.raises(ExplorerError, match=r"no file 'corpsu.txt'"):
        explorer.train("corpsu.txt", 300)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (TEXT.encode("cp1252"), "a.txt: .*Save it as UTF-8"),
        (b"\r\n \r\n", "a.txt: There is no text"),
        (b"%PDF-1.7", "a.txt: It is a PDF"),
        (b"abcdefgh\n" * (limits.TRAINING_BYTES // 9 + 2), "For training, this corpus is over"),
    ],
    ids=["windows-1252", "blank", "pdf", "too large"],
)
def test_a_file_that_cannot_be_used_says_why(data, message):
    with pytest.raises(ExplorerError, match=message):
        text_of(CorpusFile("a.txt", data))
