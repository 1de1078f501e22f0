import json
import os
import platform
import re
import shutil
import socket
import subprocess
import sys
import time
from types import SimpleNamespace

import click
import pytest

from explorer.cli.commands import main
from explorer.paths import ROOT
from tests.browser.app import COMMAND, free_port, running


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


@pytest.mark.parametrize(("typed", "meant"), [("chek", "check"), ("Segment", "segment"), ("comapre", "compare")])
def test_a_mistyped_command_is_not_looked_for_on_the_hub(typed, meant):
    result = run(typed, "x")
    assert result.returncode == 2 and f"Did you mean `tokenizer-explorer {meant}`".encode() in result.stderr


def test_windows_does_not_expand_the_text(monkeypatch, capsysbinary):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["tokenizer-explorer", "segment", "demo-bpe", "*", "--json"])
    main(standalone_mode=False)
    assert json.loads(capsysbinary.readouterr().out)["text"] == "*"


def test_our_own_bug_has_status_3_and_verbose_shows_it():
    script = "import explorer.cli.check as c, explorer.cli.commands as cli; c.check = {}.pop; cli.main()"
    quiet, verbose = (
        subprocess.run([sys.executable, "-c", script, "check", "protein", *flags], capture_output=True)
        for flags in ([], ["--verbose"])
    )
    assert quiet.returncode == verbose.returncode == 3
    assert b"bug of its own" in quiet.stderr and b"Traceback" not in quiet.stderr and b"Traceback" in verbose.stderr


@pytest.mark.skipif(os.name == "nt", reason="the stand-in browser is a shell script")
def test_the_app_opens_a_browser_once_it_listens(tmp_path):
    browser, opened, port = tmp_path / "browser", tmp_path / "opened", free_port()
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part; mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    with running([*COMMAND, "--port", str(port)], port, env={"BROWSER": str(browser)}) as server:
        deadline = time.monotonic() + 30
        while not opened.exists() and time.monotonic() < deadline:
            time.sleep(0.05)
        assert opened.read_text().strip().rstrip("/") == server.url


def test_the_launcher_makes_its_environment_with_the_preferred_python(tmp_path):
    for name in ("run.py", ".python-version"):
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run([sys.executable, "-c", "import run; run.create_environment()"], cwd=tmp_path, check=True)
    preferred = (ROOT / ".python-version").read_text().strip()
    expected = preferred if shutil.which(f"python{preferred}") else platform.python_version()
    assert f"version = {expected}" in (tmp_path / ".venv" / "pyvenv.cfg").read_text()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in Python is a shell script")
def test_the_launcher_prefers_that_python_to_the_one_that_runs_it(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / ".python-version").write_text("3.99\n")
    (tmp_path / "python3.99").write_text('#!/bin/sh\necho "$@"\n')
    (tmp_path / "python3.99").chmod(0o755)
    command = [sys.executable, "-c", "import run; run.create_environment()"]
    output = subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PATH": str(tmp_path)}, text=True)
    assert output.startswith("-m venv")


def test_the_launcher_uses_an_environment_that_exists_already(tmp_path):
    shutil.copy(ROOT / "run.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    script = "import run; run.run = lambda *command, **_: print(*command); run.main([])"
    python = tmp_path / ".venv" / ("Scripts" if os.name == "nt" else "bin") / "python"
    result = subprocess.run([python, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search("ensurepip.*pip install.*tokenizer-explorer", result.stdout, re.DOTALL)
