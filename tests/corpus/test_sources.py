"""Folders, patterns and lists: every file is read or reported, and a file's name is never taken for text."""

import glob
import json
import os
from pathlib import Path

import pytest

import explorer
from explorer import limits
from tests.corpus.saved import TEXTS, json_lines, parquet, read


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Writes files under `data` in the working folder."""
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, content in files.items():
            Path("data", name).parent.mkdir(parents=True, exist_ok=True)
            Path("data", name).write_bytes(content.encode() if isinstance(content, str) else content)
        return "data"

    return write


def test_a_tree_is_one_corpus_and_says_what_it_skipped(folder):
    unwanted = {
        ".git/config": "hidden",
        "a/__init__.py": "",
        "a/logo.png": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1",
        "a/old.txt": b"caf\xe9 noir",
        "a/dataset_info.json": json.dumps({"description": "Some words about it", "splits": {"train": 2}}, indent=2),
        "a/numbers.csv": "x,y\n1,2\n3,4\n",
    }
    data = folder({"README.md": "top", "a/b/c.txt": "one\ntwo", "a/d.parquet": parquet([{"text": "three"}])} | unwanted)
    found, reading = read(data)
    assert sorted(found) == ["one", "three", "top", "two"]
    assert (reading.files, reading.columns) == (["README.md", "a/d.parquet", "a/b/c.txt"], ["text"])
    reasons = ["hidden", "empty", "binary", "not UTF-8", "settings", "no text column"]
    assert reading.skipped_files == dict(zip([".git", *list(unwanted)[1:]], reasons, strict=True))
    assert explorer.measure("demo-bpe", data, by_file=True).corpora == reading.files


def test_a_flat_folder_is_measured_by_file_unless_the_files_are_many(folder, monkeypatch):
    data = folder({"b.txt": "one", "a.txt": "two", "_SUCCESS": ""})
    measured = explorer.measure("demo-bpe", {"mine": data, "sample": "code", "lazy": iter(TEXTS)})
    assert measured.corpora == ["mine/a.txt", "mine/b.txt", "sample", "lazy"]
    assert "_SUCCESS (empty)" in str(measured.read["mine/a.txt"])
    assert read(data, by_file=False)[0] == ["two", "one"]
    monkeypatch.setattr(limits, "CORPUS_FILES", 1)
    assert read(data)[0] == read(["data/a.txt", "data/b.txt"])[0] == ["two", "one"]


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("b.parquet", parquet([{"text": "a"}])[:-9], {}, "b.parquet: It is not a whole Parquet file"),
        ("b.jsonl", json_lines([{"question": "Is it?", "answer": "It is."}]), {}, "b.jsonl: It is not clear where"),
        ("b.jsonl", json_lines([{"text": "a"}]), {"column": "txet"}, "b.jsonl: It has no text in a column 'txet'"),
    ],
    ids=["damaged", "unclear", "mistyped"],
)
def test_data_that_cannot_be_read_stops_the_folder(folder, name, content, options, cause):
    with pytest.raises(explorer.ExplorerError, match=cause):
        explorer.measure("demo-bpe", folder({"README.md": "About the data", name: content}), **options)


@pytest.mark.parametrize(
    "paths",
    [
        lambda: glob.glob("data/**/*.txt", recursive=True),  # noqa: PTH207
        lambda: glob.iglob("data/**", recursive=True),  # noqa: PTH207
        lambda: Path("data").rglob("*.txt"),
        lambda: ("data/a.txt", Path("data/b")),
        lambda: "data/**/*.txt",
    ],
    ids=["strings", "with their folders", "generator", "mixed", "pattern"],
)
def test_paths_are_read_and_each_file_counts_once(folder, paths):
    folder({"a.txt": "one", "b/c.txt": "two", "b/empty.txt": ""})
    assert sorted(read(paths(), by_file=False)[0]) == ["one", "two"]


def test_listed_files_that_share_a_name_are_each_accounted_for(folder):
    folder({"a/x.py": "", "b/x.py": "", "c/x.py": "one"})
    _, reading = read([f"data/{name}/x.py" for name in "abc"])
    assert (reading.files, list(reading.skipped_files)) == (["data/c/x.py"], ["data/a/x.py", "data/b/x.py"])


def test_a_string_that_names_a_file_is_never_silently_text(folder):
    folder({"a.txt": "one"})
    with pytest.raises(explorer.ExplorerError, match=r"'data/a.txt' is a file, but 'a sentence' is not.*Texts"):
        read(["a sentence", "data/a.txt"])
    with pytest.raises(explorer.ExplorerError, match=r"no file 'data/b.txt'"):
        read(["data/a.txt", "data/b.txt"])
    assert read(explorer.Texts(["data/a.txt"]))[0] == ["data/a.txt"]
    assert read([".", "/", "data", "word"])[0] == [".", "/", "data", "word"]


def test_a_folder_with_a_samples_name_is_the_users(folder):
    Path(folder({"a.txt": "one"})).rename("code")
    assert read("code")[0] == ["one"]


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links and named pipes")
def test_links_and_pipes_do_not_trap_a_folder(folder):
    data = Path(folder({"a.txt": "one"}))
    (data / "circle").symlink_to(".")
    (data / "broken").symlink_to("nowhere")
    os.mkfifo(data / "pipe")
    found, reading = read(data)
    assert found == ["one"] and set(reading.skipped_files) == {"circle", "broken", "pipe"}


@pytest.mark.parametrize(
    ("corpus", "cause"),
    [
        ("Just a sentence", "no file"),
        ([1], "must be a str"),
        (b"a", "not a corpus"),
        ({}, "no corpus"),
        ([], "no text"),
        (["\ud800"], "surrogate"),
    ],
)
def test_what_is_not_a_corpus(corpus, cause):
    with pytest.raises(explorer.ExplorerError, match=cause):
        explorer.measure("demo-bpe", corpus)
