"""The comparison in a notebook, in the report and on the command line."""

import json
import re

import pytest
from click.testing import CliRunner

import explorer
from explorer.analysis.corpus import premiums
from explorer.analysis.overlap import overlaps
from explorer.cli.commands import main
from explorer.views.compare.report import report_html
from tests.tokenizer_files import bpe, tokenizer_file

HOSTILE = "<img src=x>\x1b[31m[/b]"


def run(*arguments, **options):
    return CliRunner().invoke(main, ["compare", *map(str, arguments)], **options)


def test_users_text_stays_text_in_every_view():
    old = explorer.load(tokenizer_file(bpe(["a", HOSTILE])), HOSTILE)
    new = explorer.load(tokenizer_file(bpe(["a", HOSTILE, HOSTILE * 2], unk_token=HOSTILE)), HOSTILE + "2")
    measurement = explorer.measure([old, new], {HOSTILE: [HOSTILE + " aaa"]})
    languages = premiums([old, new], {HOSTILE: ["a"], "other": ["aa"]})
    results = [measurement, languages, overlaps([old, new]), explorer.overlap(old, new).changes]
    pages = [each._repr_html_() for each in results]
    for html in [*pages, report_html([old, new], HOSTILE, corpus=measurement, languages=languages)]:
        assert "&lt;img src=x&gt;" in html and "<img src=x" not in html


@pytest.mark.slow
def test_the_report_of_each_bundled_tokenizer_is_whole_and_self_contained(bundled):
    html = report_html([bundled, "demo-unigram"], "Hello", corpus=explorer.measure([bundled, "demo-unigram"], "code"))
    assert re.findall("<h2>(.*?)</h2>(?!<p class=.problem)", html) == ["Same text", "Vocabulary", "Corpus", "Languages"]
    assert {source[:5] for source in re.findall(r'(?:src|href)="(.*?)"', html)} == {"data:"}


def test_a_text_from_an_option_or_a_pipe():
    given, piped = run("bpe-hello", "demo-bpe", "-t", "Hello world"), run("bpe-hello", "demo-bpe", input="Hello world")
    assert given.stdout == piped.stdout and "Hello Ġworld" in given.stdout
    record = json.loads(run("bpe-hello", "demo-bpe", "-t", "Hello world", "--json").stdout)
    assert record["text"][0]["segmentation"]["ids"] == explorer.segment("bpe-hello", "Hello world", False).ids


def test_corpus_files_with_progress_json_and_a_report(tmp_path):
    (tmp_path / "a.csv").write_text("id;review\n1;你好\n", "utf-8")
    arguments = ["demo-bpe", "protein", "-c", tmp_path / "a.csv", "--column", "review"]
    result = run(*arguments, "--json", "--html", tmp_path / "out.html")
    rows = json.loads(result.stdout)["corpus"]
    assert [(row["tokens"], row["lost_chars"], row["fertility"]) for row in rows] == [(6, 0, None), (0, 2, None)]
    assert "Measuring a.csv" in result.stderr and "a.csv" in (tmp_path / "out.html").read_text("utf-8")
    assert "Fewest tokens of those that keep the text: demo-bpe." in run(*arguments).stdout


def test_vocabulary_and_parallel_files(tmp_path):
    (tmp_path / "de.txt").write_text("abab", "utf-8")
    (tmp_path / "en.txt").write_text("ab", "utf-8")
    record = json.loads(run("char-english", "char-english", "--vocabulary", "--parallel", tmp_path, "--json").stdout)
    assert record["changes"]["ids_mean_the_same"] and record["vocabulary"][0]["share"] == 1
    assert [row["premium"] for row in record["languages"]] == [2, 2, 1, 1]


def test_a_terminal_gets_no_commands_from_users_text(tmp_path):
    (tmp_path / "a.json").write_bytes(tokenizer_file(bpe(["a", HOSTILE], unk_token=HOSTILE)))
    output = run("demo-bpe", tmp_path / "a.json", "-t", HOSTILE, "--vocabulary").stdout
    assert "[31m[/b]" in output and "\x1b" not in output


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["Hello world"], "after --text"), (["-c", "missing.txt"], "no file"), (["--base", "Elvish"], "no language")],
)
def test_bad_input_exits_with_a_message(arguments, cause):
    result = run("demo-bpe", *arguments)
    assert result.exit_code == 2 and cause in result.stderr


def test_the_command_asks_for_a_column_and_says_what_it_read(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"q": "Is it so?", "a": "It is so."}\n{"q": "And this?"}\n')
    (tmp_path / "empty.txt").touch()
    asked = run("demo-bpe", "-c", tmp_path)
    assert asked.exit_code == 2 and "--column one of: 'q', 'a'." in asked.stderr
    arguments = ["demo-bpe", "-c", tmp_path, "--column", "a"]
    assert "column 'a' of a.jsonl. Skipped: 1 row without text in the column; empty.txt" in run(*arguments).stdout
    read = json.loads(run(*arguments, "--json").stdout)["corpus"][0]["read"]
    assert (read["columns"], read["rows_without_column"], read["skipped_files"]) == (["a"], 1, {"empty.txt": "empty"})
