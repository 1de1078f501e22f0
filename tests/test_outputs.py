"""No output replaces an input, nor any other file but an earlier output of its kind."""

import os
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli.commands import main
from tests.analysis.health.cases import FOUR_DEFECTS
from tests.tokenizer_files import bundled_path


@pytest.fixture(autouse=True)
def users_files(tmp_path, monkeypatch):
    """They are the same after each test."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(bundled_path("bpe-hello"), "old.json")
    Path("faulty.json").write_bytes(FOUR_DEFECTS)
    Path("data").mkdir()
    Path("data/c.txt").write_text("Hello world")
    Path("page.html").write_text("<!doctype html><title>Mine</title>")
    os.link("data/c.txt", "linked.txt")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    yield
    assert {path: path.read_bytes() for path in before} == before


def compare(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--html old.json faulty.json demo-bpe --text hi", "not an earlier report"),
        ("old.json demo-bpe --text hi --html ./old.json", "is an input"),
        ("demo-bpe -c data/c.txt --html data/c.txt", "is an input"),
        ("demo-bpe -c data --html linked.txt", "is an input"),
        ("demo-bpe --parallel data --html data/c.txt", "is an input"),
        ("demo-bpe --text hi --html page.html", "not an earlier report"),
        ("demo-bpe --text hi --html absent/report.html", "no folder"),
    ],
)
def test_a_report_is_refused_before_any_work(arguments, cause):
    result = compare(*arguments.split())
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout


def test_a_report_replaces_an_earlier_one_unless_that_is_an_input():
    for text in ("first", "second"):
        assert compare("bpe-hello", "--text", text, "--html", "report.html").exit_code == 0
    assert compare("bpe-hello", "-c", "report.html", "--html", "report.html").exit_code == 2


@pytest.mark.parametrize("source", ["faulty.json", FOUR_DEFECTS], ids=["path", "bytes"])
def test_a_repair_replaces_only_an_earlier_copy(source):
    repair = explorer.check(source).repair()
    for path in ("faulty.json", "data/c.txt", "old.json"):
        with pytest.raises(explorer.ExplorerError, match="another name"):
            repair.save(path)
    explorer.check(source).repair(["template-id"]).save("copy.json")
    repair.save("copy.json")
    repair.save("copy.json")
    assert Path("copy.json").read_bytes() == repair.data
