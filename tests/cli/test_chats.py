"""The `chat` and `count` commands."""

import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner

import explorer
from explorer.cli.commands import main
from tests.browser.app import COMMAND
from tests.chats import CHATML, HELLO, TOOLS, WITH_CALL, json_lines, user


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "clean.jsonl").write_bytes(json_lines([{"messages": HELLO}, {"messages": WITH_CALL}]))
    return tmp_path


def run(*arguments, **options):
    return CliRunner().invoke(main, arguments, **options)


def test_a_conversation_comes_from_options_a_file_json_a_pipe_or_a_row(folder):
    (folder / "a.json").write_text(json.dumps(HELLO), "utf-16")
    ways = [["-m", "user", "Hello", "-m", "assistant", "Hi there"], ["a.json"], [json.dumps(HELLO)], ["-"], []]
    for way in [*ways, ["clean.jsonl", "--row", "1"]]:
        result = run("chat", "demo-chat", *way, "--text", input=json.dumps(HELLO))
        assert (result.stdout, result.stderr) == (explorer.chat("demo-chat", HELLO).text, "")


def test_chat_gives_what_the_api_gives(folder):
    (folder / "tools.json").write_text(json.dumps(TOOLS))
    options = [
        "chat",
        "demo-chat",
        json.dumps(WITH_CALL),
        "--tools",
        "tools.json",
        "-g",
        "--var",
        "enable_thinking=true",
    ]
    chat = explorer.chat("demo-chat", WITH_CALL, tools=TOOLS, add_generation_prompt=True, enable_thinking=True)
    record = json.loads(run(*options, "--json").stdout)
    assert (record["text"], record["ids"], record["mask"]) == (chat.text, chat.ids, chat.mask)
    lines = [line.split("\t") for line in run(*options).stdout.splitlines()]
    assert [(int(line[0]), int(line[7])) for line in lines] == list(zip(chat.ids, chat.mask, strict=True))


@pytest.mark.skipif(sys.platform == "win32", reason="it has no pty")
@pytest.mark.slow
def test_a_terminal_gets_turns_in_colour_and_none_of_the_users_commands():
    ours, theirs = os.openpty()
    subprocess.run(
        [*COMMAND, "chat", "demo-chat", "-m", "user", "a\x1b]0;x\x07"],
        stdout=theirs,
        stderr=theirs,
        check=True,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": ""},
    )
    shown = os.read(ours, 10_000).decode()
    os.close(ours), os.close(theirs)
    assert "1 user" in shown and "\x1b[" in shown and "\x1b]" not in shown and "\x07" not in shown


def test_count_reports_the_total_first_and_writes_its_tables(folder):
    counted = explorer.count("demo-chat", "chats")
    for _ in range(2):  # an earlier table is replaced
        result = run("count", "demo-chat", "chats", "--rows", "rows.parquet", "--uses", "uses.csv")
        assert result.exit_code == 0 and result.stdout.startswith(f"{counted.total:,} tokens, 23 rows")
    assert pd.read_parquet("rows.parquet").equals(counted.rows) and pd.read_csv("uses.csv").uses.sum() == counted.total
    record = json.loads(run("count", "demo-chat", "chats", "--json", "--rows", "rows.csv").stdout)
    assert record["summary"] == counted.figures and pd.read_csv("rows.csv").tokens.sum() == counted.total
    assert {each["code"]: each["rows"] for each in record["findings"]}["empty-answer"] == [{"file": "chats", "row": 7}]


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("count demo-chat chats", 0),
        ("count demo-chat chats --fail-on findings", 1),
        ("count demo-chat chats --fail-on overlong", 1),
        ("count demo-chat chats --fail-on overlong --max-length 1000", 0),
        ("count demo-chat chats --fail-on double-bos,empty-answer", 1),
        ("count demo-chat clean.jsonl --fail-on findings", 0),
        ("count demo-bpe clean.jsonl --template plain --fail-on findings", 0),
        ("count demo-bpe clean.jsonl --template plain --fail-on no-stop-token", 1),
        ("chat demo-chat -m user <|end|> --fail-on findings", 1),
    ],
)
def test_a_pipeline_fails_only_on_request(arguments, status):
    assert run(*arguments.split()).exit_code == status


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("chat demo-bpe -m user a", "--template with a file"),
        ("chat demo-chat clean.jsonl", "--row"),
        ("chat demo-chat clean.jsonl --row 3", "nothing in row 3"),
        ("chat demo-chat prose --row 1", "not a conversation"),
        ("chat demo-chat missing.json", "missing.json cannot be read"),
        ("chat demo-chat -m user a --var thinking", "NAME=VALUE"),
        ("chat demo-chat -m user a --tools clean.jsonl", "not a list of objects"),
        ("count demo-chat", "Give a corpus"),
        ("count demo-bpe chats", "has no chat template"),
        ("count demo-bpe prose --fail-on overlong", "Give --max-length"),
        ("count demo-chat chats --fail-on typo", "Choose from"),
        ("count demo-chat chats --rows rows.xlsx", "CSV or Parquet"),
        ("count demo-chat data.csv --rows data.csv", "is an input"),
        ("count demo-chat chats --rows data.csv", "exists already"),
    ],
)
def test_bad_input_gets_a_message(folder, arguments, words):
    (folder / "data.csv").write_text("text\nA few words.\n")
    result = run(*arguments.split())
    assert result.exit_code == 2 and words in result.stderr


def test_a_template_from_a_file_and_a_hostile_row(folder):
    (folder / "t.jinja").write_text(CHATML + "{{ raise_exception(messages[0].content) if messages | length == 1 }}")
    (folder / "=a.jsonl").write_bytes(json_lines([{"messages": HELLO}, {"messages": [user("\x1b[31m")]}]))
    result = run("count", "demo-bpe", "=a.jsonl", "--template", "t.jinja", "--rows", "rows.csv")
    assert "row-rejected" in result.stdout and "\x1b" not in result.stdout
    assert set(pd.read_csv("rows.csv").file) == {"'=a.jsonl"}
