"""A corpus file reads the same however it was saved, or gets a message that names the cause."""

import bz2
import gzip
import io
import json
import lzma
import tarfile

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer
from explorer import limits
from explorer.analysis.corpus import stretches
from explorer.corpus import CorpusFile, batches, files, json_files
from tests.corpus.saved import TEXTS, arrow, documents, json_lines, parquet, read, spreadsheet

LINES = ["Hello, café", "  indented\u2028line", "last"]
RECORDS = [{"id": number, "text": text} for number, text in enumerate(TEXTS)]
ROWS = [["id", "text"], *enumerate(TEXTS)]
SAVED = {
    "lines.jsonl": json_lines(RECORDS),
    "strings.jsonl": json_lines(TEXTS),
    "lines.json": json_lines(RECORDS),
    "part-0000": json_lines(RECORDS),
    "array.json": json.dumps(TEXTS),
    "records.json": json.dumps(RECORDS, indent=2),
    "array.jsonl": json.dumps(RECORDS, indent=2),
    "jq.json": "\n".join(json.dumps(record, indent=2) for record in RECORDS),
    "wrapped.json": json.dumps({"version": "1.1", "data": RECORDS}, indent=1),
    "pandas.json": pd.DataFrame(RECORDS).to_json(),
    "nan.jsonl": json_lines(record | {"score": float("nan")} for record in RECORDS),
    "a.csv": spreadsheet(ROWS),
    "a.tsv": spreadsheet(ROWS, "\t"),
    "excel.txt": spreadsheet(ROWS, "\t", lineterminator="\r\n").encode("utf-16"),
    "a.parquet": parquet(RECORDS),
    "parquet.txt": parquet(RECORDS),
    "a.feather": arrow(RECORDS),
    "stream.arrow": arrow(RECORDS, pa.ipc.new_stream),
}
PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": lambda x: pa.compress(x, "zstd", True)}


def tar():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return stream.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_each_format(name):
    assert documents(name, SAVED[name]) == TEXTS


@pytest.mark.parametrize("packer", PACKERS)
@pytest.mark.parametrize("name", ["lines.jsonl", "records.json", "a.csv", "stream.arrow"])
def test_each_compression(name, packer, tmp_path):
    data = SAVED[name] if isinstance(SAVED[name], bytes) else SAVED[name].encode()
    path = tmp_path / f"{name}.{packer}"
    path.write_bytes(PACKERS[packer](data[:40]) + PACKERS[packer](data[40:]))
    assert read(path)[0] == documents(name, path.read_bytes()) == TEXTS
    with pytest.raises(explorer.ExplorerError, match="again"):
        documents(name, path.read_bytes()[:-9])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    def saved(content):
        return content.replace("\n", line_end).encode(encoding)

    assert documents("a.txt", saved("\n\n".join(LINES))) == LINES
    assert documents("a.jsonl", saved(json_lines(RECORDS) + "\n")) == TEXTS
    assert documents("a.CSV", saved(spreadsheet(ROWS))) == [text.replace("\n", line_end) for text in TEXTS]
    assert documents("a.py", saved("if x:\n    y\n"), whole_files=True) == [f"if x:{line_end}    y{line_end}"]


@given(st.lists(st.text(min_size=1)), st.sampled_from([None, 0, 2]), st.integers(1, 9))
def test_an_array_streams_whatever_the_size_of_a_read(texts, indent, size):
    records = [{"n": [1.5e10, True, None], "text": text} for text in texts]
    saved = json.dumps(records, indent=indent)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json_files, "READ_CHARS", size)
        assert list(json_files.json_records(io.StringIO(saved), saved)) == records


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", "un café noir".encode("cp1252"), "not valid UTF-8: byte 0xE9 follows 'un caf'"),
        ("a.txt", "Привет мир\nКак дела\n".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("a.txt", "一二三四五".encode("utf-16-le"), "UTF-16 with no byte-order mark"),
        ("a.txt", bytes(range(256)), "binary"),
        ("a.xlsx", b"PK\x03\x04....", "workbook"),
        ("a.tar.gz", tar(), "tar archive"),
        ("a.parquet", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        ("a.txt", b"\n\n", "no text"),
        ("a.csv", b"", "no text"),
        ("a.json", b"[]", "no text"),
        ("a.csv", b"id,text\n1,fine\n2,one, two\n", "Line 3 has 3 cells"),
        ("a.csv", b'id,text\n1,fine\n2,"never closed\n3,more\n', "line 3 has a stray or unclosed quote"),
        ("a.jsonl", b'{"text": "a"}\n{"text": \n', "Line 2 is not valid JSON"),
        ("a.json", b'[\n"a",\n"b" "c"]', "Line 3 is not valid JSON"),
        ("a.json", b'[\n"a",\n"b', "Line 3 is not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.jsonl", b'{"text": "a"}\n{"text": 7}\n', "Row 2, 'text': It is not text"),
        ("a.jsonl", b'{"input_ids": [1, 2]}', "None of its columns holds text"),
        ("a.parquet", parquet(RECORDS)[:-20], "not a whole Parquet file"),
        ("a.arrow", arrow(RECORDS)[:-20], "not a whole Arrow file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("uploaded", [False, True])
def test_messages_name_the_file_and_the_cause(name, data, cause, uploaded, tmp_path):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(explorer.ExplorerError, match=f"^{name}: .*{cause}"):
        explorer.measure("demo-bpe", CorpusFile(name, data) if uploaded else tmp_path / name)


def test_an_upload_that_unpacks_without_end_is_refused():
    bomb = gzip.compress(b"a " * 5 * limits.MB) * 100
    with pytest.raises(explorer.ExplorerError, match="Upload a part of it"):
        explorer.measure("demo-bpe", CorpusFile("a.txt.gz", bomb))


def test_a_line_longer_than_a_batch_streams_through(tmp_path, monkeypatch):
    line = "the cat sat on the mat,  twice. " * 40
    (tmp_path / "a.txt").write_text(f"short\n{line}\n\nend", "utf-8")
    expected = explorer.measure(["demo-bpe", "demo-unigram"], {"a.txt": ["short", line, "", "end"]})
    monkeypatch.setattr(files, "READ_CHARS", 37)
    monkeypatch.setattr(batches, "BATCH_BYTES", 100)
    monkeypatch.setattr(stretches, "STRETCH_BYTES", 1000)
    monkeypatch.setattr(limits, "TEXT_CHARS", 50)
    found = explorer.measure(["demo-bpe", "demo-unigram"], tmp_path / "a.txt")
    assert found.summary.equals(expected.summary)
    assert found.differences("demo-bpe", "demo-unigram").equals(expected.differences("demo-bpe", "demo-unigram"))
    with pytest.raises(explorer.ExplorerError, match="that demo-bpe cannot cut"):
        explorer.measure("demo-bpe", ["x" * 500])
