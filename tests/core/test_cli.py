import json
import os
import socket
import subprocess

import pytest

from tests.browser.app import COMMAND


def run(*arguments, stdin=b"", **options):
    return subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, **options)


def test_a_pipe_gets_one_plain_token_a_line():
    assert (
        run("segment", "bpe-hello", "Hello world").stdout.decode() == "31\tHello\t0\t5\ttext\n29\tĠworld\t5\t11\ttext\n"
    )


def test_standard_input_is_read_exactly_and_loss_goes_to_standard_error():
    result = run("segment", "char-english", "--json", "--no-template", stdin="a\r\né".encode("utf-8-sig"))
    record = json.loads(result.stdout)
    assert (record["ids"], record["lost"], result.returncode) == ([49, 1], [[1, 2], [3, 4]], 0)
    assert b"2 characters lost" in result.stderr


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_a_terminal_gets_colour_but_not_the_texts_own_escapes():
    ours, theirs = os.openpty()
    command = [*COMMAND, "segment", "demo-bpe", "a\x1b]0;title\x07 [red]b"]
    subprocess.run(command, stdout=theirs, check=True, env=os.environ | {"TERM": "xterm-256color", "NO_COLOR": ""})
    shown = os.read(ours, 100_000)
    assert b"\x1b[" in shown and b"48;" in shown
    assert b"\x1b]" not in shown and b"\x07" not in shown and b"red" in shown


@pytest.mark.parametrize(
    ("arguments", "stdin", "cause"),
    [
        (["segment", "absent\x1b[2J.json", "a"], b"", b"There is no file absent\\x1b[2J.json"),
        (["segment", "demo-bpe"], b"caf\xe9", b"Byte 4 of the input is not UTF-8"),
        (["absent.json", "--no-browser"], b"", b"There is no file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, stdin, cause):
    result = run(*arguments, stdin=stdin)
    assert result.returncode == 2 and cause in result.stderr and result.stderr.count(b"\n") == 1


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        assert f"port {port}".encode() in run("--port", port, "--no-browser").stderr


def test_help_and_version():
    assert all(name in run("--help").stdout for name in (b"segment", b"check", b"compare", b"--host"))
    assert run("--version").stdout.startswith(b"tokenizer-explorer, version ")
