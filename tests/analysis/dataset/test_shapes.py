"""Datasets as people save them."""

import gzip
import json
import sqlite3

import datasets
import pandas as pd
import pytest

import explorer
from explorer import ExplorerError
from explorer.corpus.options import ReadOptions
from explorer.corpus.rows import document_at
from explorer.corpus.sources import corpora
from tests.chats import CALL, HELLO, TOOLS, WITH_CALL, assistant, conversations, json_lines, system, user

CHATS = [each[-2:] for each in conversations(5)]
SHAPES = {
    "messages": [{"id": f"c{index}", "messages": each} for index, each in enumerate(CHATS)],
    "with text": [{"text": "The same, formatted.", "prompt": "A copy of it.", "messages": each} for each in CHATS],
    "sharegpt": [
        {"conversations": [{"from": "human", "value": asked["content"]}, {"from": "gpt", "value": answer["content"]}]}
        for asked, answer in CHATS
    ],
    "strings": [{"prompt": asked["content"], "completion": answer["content"]} for asked, answer in CHATS],
    "lists": [{"prompt": [asked], "completion": [answer]} for asked, answer in CHATS],
}
SAVERS = {
    "a.jsonl": lambda rows, path: path.write_bytes(json_lines(rows)),
    "a.jsonl.gz": lambda rows, path: path.write_bytes(gzip.compress(json_lines(rows))),
    "array.json": lambda rows, path: path.write_text(json.dumps(rows, indent=1), "utf-16"),
    "wrapped.json": lambda rows, path: path.write_text(json.dumps({"data": rows})),
    "columns.json": lambda rows, path: pd.DataFrame(rows).to_json(path),
    "a.parquet": lambda rows, path: pd.DataFrame(rows).to_parquet(path),
    "a.feather": lambda rows, path: pd.DataFrame(rows).to_feather(path),
    "a.csv": lambda rows, path: pd.DataFrame(rows).to_csv(path, index=False),
}


def tokens(corpus, **options):
    return explorer.count("demo-chat", corpus, **options).rows.tokens.tolist()


def singly(chats, **options):
    return [explorer.chat("demo-chat", each, **options).count for each in chats]


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_counts_alike_in_every_format(shape, tmp_path):
    rows, expected = SHAPES[shape], singly(CHATS)
    for name, save in SAVERS.items():
        save(rows, tmp_path / name)
        assert tokens(tmp_path / name) == expected, name
    for held in (rows, iter(rows), pd.read_parquet(tmp_path / "a.parquet"), datasets.Dataset.from_list(rows)):
        assert tokens(held) == expected


def test_tool_calls_that_datasets_stores_as_json(tmp_path):
    other = {"type": "function", "function": {"name": "add", "arguments": {"a": 1}}}
    chats = [WITH_CALL, [user([{"type": "text", "text": "a"}]), assistant("", tool_calls=[other])]]
    features = datasets.Features({name: datasets.List(datasets.Json()) for name in ("messages", "tools")})
    dataset = datasets.Dataset.from_list([{"messages": each, "tools": TOOLS} for each in chats], features)
    dataset.to_parquet(tmp_path / "a.parquet")
    assert tokens(dataset) == tokens(tmp_path / "a.parquet") == singly(chats, tools=TOOLS)


def test_sharegpt_with_its_system_tools_and_calls():
    said = [
        ("human", "Weather?"),
        ("function_call", json.dumps(CALL["function"])),
        ("observation", "cold"),
        ("gpt", "Cold."),
    ]
    row = {"conversations": [{"from": who, "value": what} for who, what in said], "system": "Be brief."}
    assert tokens([row | {"tools": json.dumps(TOOLS)}]) == singly([[system("Be brief."), *WITH_CALL]], tools=TOOLS)


def test_preference_pairs_are_asked_about():
    rows = [{"prompt": [user("Hello")], "chosen": [assistant("Hi there")], "rejected": [assistant("No")]}]
    with pytest.raises(ExplorerError, match=r"'prompt \+ chosen', 'prompt \+ rejected'"):
        tokens(rows)
    assert tokens(rows, column="chosen") == tokens(rows, column="prompt + chosen") == singly([HELLO])


def test_a_named_column_of_text_stays_text():
    counted = explorer.count("demo-chat", SHAPES["strings"], "completion")
    assert not counted.has_chats and counted.total == sum(
        explorer.segment("demo-chat", each[1]["content"]).count for each in CHATS
    )


def test_rows_keep_their_numbers_and_can_be_read_again(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"one\r\n\r\nthree\r\n")
    (tmp_path / "b.jsonl").write_bytes(json_lines([{"text": ["x", "y"]}, {"text": None}, {"text": ["z"]}]))
    counted = explorer.count("demo-bpe", tmp_path, "text")
    assert counted.rows[["file", "row"]].to_numpy().tolist() == [
        ["a.txt", 1],
        ["a.txt", 3],
        *(["b.jsonl", row] for row in (1, 1, 3)),
    ]
    again = [document_at(corpora(tmp_path / name, ReadOptions("text"))[0], 3) for name in ("a.txt", "b.jsonl")]
    assert again == ["three", "z"]


def test_a_source_tree_is_counted_by_whole_files(tmp_path):
    files = {
        "a.py": "x = 1\r\n\r\ny = 2\r\n",
        "lib/b.js": "f()\n",
        "lib/c.rs": "g()\n",
        "package.json": "{}\n",
        "Makefile": "a:\n",
    }
    (tmp_path / "lib").mkdir()
    for name, text in (files | {"__init__.py": "", "logo.png": "\x00\x01\x02" * 9}).items():
        (tmp_path / name).write_bytes(text.encode())
    counted = explorer.count("demo-bpe", tmp_path)
    assert dict(zip(counted.rows.file, counted.rows.tokens, strict=True)) == {
        name: explorer.segment("demo-bpe", text).count for name, text in files.items()
    }
    assert len(explorer.count("demo-bpe", tmp_path / "a.py")) == 1
    assert len(explorer.count("demo-bpe", tmp_path / "a.py", whole_files=False)) == 2


def test_a_datasets_readme_and_scripts_are_not_its_rows(tmp_path):
    (tmp_path / "train.jsonl").write_bytes(json_lines(SHAPES["messages"]))
    for name in ("README.md", "prepare.py", "run.sh"):
        (tmp_path / name).write_text("A few words.\n")
    counted = explorer.count("demo-chat", tmp_path)
    assert counted.rows.tokens.tolist() == singly(CHATS) and "README.md" in counted.read.skipped


def test_an_iterator_is_read_in_the_callers_thread():
    cursor = sqlite3.connect(":memory:").execute(
        "with recursive n(i) as (select 1 union select i + 1 from n limit 500) select * from n"
    )
    assert len(explorer.count("demo-bpe", (f"row {number}" for (number,) in cursor))) == 500
