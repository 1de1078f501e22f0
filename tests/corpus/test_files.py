"""A corpus file reads the same however it was saved, or gets a message that names the cause."""

import csv
import gzip
import io
import json
from itertools import pairwise

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import explorer
from explorer import limits
from explorer.analysis.corpus import CorpusFile, batches, files

TEXTS = ["Hello, world; it's a café", 'She said "no"\nand left', "  naïve | 中文\ttext"]
LINES = ["Hello, café", "  indented\u2028line", "last"]


def documents(name, data, **options):
    (batch,) = CorpusFile(name, data, **options).batches()
    text = batch.data.decode()
    return [text[start:end] for start, end in pairwise([0, *batch.ends]) if end > start]


def table(header=("id", "text", "score"), separator=",", quoting=csv.QUOTE_MINIMAL):
    stream = io.StringIO()
    rows = ([text if "text" in name.lower() or name == "review" else "1,5" for name in header] for text in TEXTS)
    csv.writer(stream, delimiter=separator, lineterminator="\n", quoting=quoting).writerows([header, *rows])
    return stream.getvalue()


def parquet(**columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


JSON_LINES = "".join(json.dumps({"id": 1, "text": text}) + "\n" for text in TEXTS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [("a.txt", "\n\n".join(LINES), LINES), ("a.CSV", table(), TEXTS), ("a.jsonl", JSON_LINES + "\n{}\n", TEXTS)],
    ids=["text", "csv", "jsonl"],
)
def test_encodings_and_line_ends(name, content, expected, encoding, line_end):
    assert documents(name, content.replace("\n", line_end).encode(encoding)) == expected


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", [("text",), ("id", "Text "), ("", "text", "score")])
@pytest.mark.parametrize("above", ["", "sep=_\n", "Reviews of 2026__\n__\n\n", "# made by a script\n"])
def test_spreadsheet_layouts(separator, header, above):
    content = above.replace("_", separator) + table(header, separator) + separator * (len(header) - 1) + "\n  \n"
    assert documents("a.csv", content.encode()) == TEXTS


def test_a_space_after_each_separator_is_not_text():
    assert documents("a.csv", b'id, text\n1, plain\n2, "with, comma"\n') == ["plain", "with, comma"]


def test_a_cell_that_says_text_is_not_taken_for_the_header():
    data = b"id,type,review\n1,text,Good enough\n2,text,Far too long\n"
    assert CorpusFile("a.csv", data).columns() == ["review", "type", "id"]
    assert documents("a.csv", data, column="review") == ["Good enough", "Far too long"]
    with pytest.raises(explorer.ExplorerError, match="'id', 'type', 'review'"):
        documents("a.csv", data)


def test_parquet_offers_its_text_columns_the_likeliest_first():
    data = parquet(
        id=[1, 2, 3, 4], lang=pa.array(["en"] * 4).dictionary_encode(), review=[*TEXTS, None], tags=[["a"]] * 4
    )
    assert CorpusFile("a.parquet", data).columns() == ["review", "lang"]
    assert documents("a.parquet", data, column="review") == TEXTS


def test_a_whole_file_keeps_its_line_ends():
    assert documents("a.py", b"if x:\r\n    y\r\n", whole=True) == ["if x:\n    y\n"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", "un café noir".encode("cp1252"), "not valid UTF-8: byte 0xE9 follows 'un caf'"),
        ("a.txt.gz", gzip.compress(b"text"), "compressed"),
        ("a.xlsx", b"PK\x03\x04....", "workbook"),
        ("a.txt", parquet(text=TEXTS), "Parquet"),
        ("a.txt", b"\n\n", "no text"),
        ("a.csv", b"", "no text"),
        ("a.csv", table(("id", "review")).encode(), "Name the column.*'id', 'review'"),
        ("a.csv", b"id,text\n1,fine\n2,one, two\n", "Line 3 has 3 cells"),
        ("a.csv", b'id,text\n1,fine\n2,"never closed\n3,more\n', "line 3 has a stray or unclosed quote"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "Line 2 is not valid JSON"),
        ("a.jsonl", b'{"text": "a"}\n{"text": ["b"]}\n', "line 2, 'text' is not text"),
        ("a.jsonl", b'[\n{"text": "a"}\n]', "JSON array"),
        ("a.jsonl", b'{"messages": [{"content": "a"}]}', "None of its columns holds plain text"),
        ("a.parquet", parquet(text=TEXTS)[:-20], "not a whole Parquet file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("uploaded", [False, True])
def test_messages_name_the_file_and_the_cause(name, data, cause, uploaded, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(explorer.ExplorerError, match=f"^{name}: .*{cause}"):
        explorer.measure("demo-bpe", CorpusFile(name, data) if uploaded else tmp_path / name)


def test_a_line_longer_than_a_batch_streams_through(tmp_path, monkeypatch):
    line = "the cat sat on the mat,  twice. " * 40
    (tmp_path / "a.txt").write_text(f"short\n{line}\n\nend", "utf-8")
    expected = explorer.measure(["demo-bpe", "demo-unigram"], {"a.txt": ["short", line, "", "end"]})
    monkeypatch.setattr(files, "_READ_CHARS", 37)
    monkeypatch.setattr(batches, "BATCH_CHARS", 100)
    monkeypatch.setattr(limits, "TEXT_CHARS", 50)
    found = explorer.measure(["demo-bpe", "demo-unigram"], tmp_path / "a.txt")
    assert found.summary.equals(expected.summary)
    assert found.differences("demo-bpe", "demo-unigram").equals(expected.differences("demo-bpe", "demo-unigram"))
    with pytest.raises(explorer.ExplorerError, match="no place at which demo-bpe can cut"):
        explorer.measure("demo-bpe", ["x" * 500])


def test_folders_samples_and_generators_are_corpora(tmp_path):
    for name in ("b.txt", "a.txt", ".hidden"):
        (tmp_path / name).write_text("one two", "utf-8")
    corpus = {"mine": tmp_path, "sample": "code", "lazy": (text for text in TEXTS)}
    assert explorer.measure("demo-bpe", corpus).corpora == ["mine/a.txt", "mine/b.txt", "sample", "lazy"]
    assert explorer.measure("demo-bpe", [tmp_path / "a.txt"] * 2).corpora == ["a.txt", "a.txt (2)"]


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        ("Just a sentence", "no file"),
        ([1], "must be a str"),
        (b"a", "not a corpus"),
        ({}, "no corpus"),
        (["\ud800"], "surrogate"),
    ],
)
def test_what_is_not_a_corpus(corpus, cause):
    with pytest.raises(explorer.ExplorerError, match=cause):
        explorer.measure("demo-bpe", corpus)
