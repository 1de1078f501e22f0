"""`tokenizer-explorer check`."""

import json

import pytest
from click.testing import CliRunner

from explorer.cli.commands import main
from tests.analysis.health.cases import FOUR_DEFECTS, byte_bpe
from tests.tokenizer_files import added


def run(*arguments):
    return CliRunner().invoke(main, ["check", *map(str, arguments)])


@pytest.fixture
def defective(tmp_path):
    path = tmp_path / "mine.json"
    path.write_bytes(FOUR_DEFECTS)
    return path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["demo-bpe", "--strict"], 0),
        (["bpe-hello"], 0),
        (["bpe-hello", "--strict"], 1),
        (["protein"], 1),
        (["no.json"], 2),
    ],
)
def test_exit_status(arguments, status):
    assert run(*arguments).exit_code == status


def test_the_report_names_each_finding_and_its_remedy(defective):
    output = run(defective).stdout
    assert "error template-id" in output and "Ġorphan (100)" in output and "no_truncation()" in output
    assert "mine: 2 errors, 2 warnings" in output and "\x1b" not in output


def test_json(defective):
    result = run(defective, "--json")
    record = json.loads(result.stdout)
    assert (result.exit_code, record["ok"], record["counts"]["error"]) == (1, False, 2)
    assert {each["code"]: each["token_ids"] for each in record["findings"]}["unreachable-no-merge"] == [100]


def test_repair_writes_a_new_file_and_never_over_one(defective):
    copy = defective.with_name("copy.json")
    assert "Remove the truncation" in run(defective, "--repair", copy).stdout
    assert run(copy).exit_code == 0
    assert run(defective, "--repair", defective).exit_code == 2
    assert defective.read_bytes() == FOUR_DEFECTS


def test_a_token_cannot_command_the_terminal(tmp_path):
    path = tmp_path / "escape.json"
    path.write_bytes(byte_bpe(added_tokens=[added("\x1b]0;title\x07", 999)]))
    output = run(path).stdout
    assert "0;title" in output and "\x1b" not in output and "\x07" not in output
