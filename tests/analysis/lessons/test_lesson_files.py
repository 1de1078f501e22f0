"""A teacher's own lesson files: found, ordered, and refused with the cause."""

import re

import pytest

from explorer.analysis.lessons.course import FOLDER_VARIABLE, read_course
from explorer.analysis.lessons.lesson import parse_lesson
from explorer.analysis.lessons.prose import Figure, Phrase, parse_prose
from explorer.errors import ExplorerError

GOOD = 'title = "Café"\nintro = """\nOne.\n\nTwo {tokens}."""\nexample = """a\nb"""\nquestion = "Why?"\n'
NO_EXAMPLE = 'title = "T"\nintro = "I"\nquestion = "Q"\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    return tmp_path


def test_own_lessons_follow_the_bundled_ones_in_the_order_of_their_numbers(folder):
    for name in ["extra.toml", "10-late.TOML", "2 Early.toml.txt", "._2 Early.toml", "notes.txt"]:
        (folder / name).write_text(GOOD, "utf-8")
    course = read_course()
    assert list(course.lessons)[-4:] == ["chat", "early", "late", "extra"]
    assert not course.problems


def test_an_own_lesson_replaces_the_bundled_one_of_its_name(folder):
    (folder / "subwords.toml").write_text(GOOD, "utf-8")
    lessons = list(read_course().lessons.values())
    assert (len(lessons), lessons[0].title) == (11, "Café")


def test_a_faulty_file_is_named_and_the_rest_still_load(folder):
    (folder / "1-good.toml").write_text(GOOD, "utf-8")
    (folder / "2-good.toml").write_text(GOOD, "utf-8")
    (folder / "3-bad.toml").write_text("title = ", "utf-8")
    (folder / "4-folder.toml").mkdir()
    course = read_course()
    assert len(course.lessons) == 12
    assert [problem.split()[2] for problem in course.problems] == ["2-good.toml", "3-bad.toml", "4-folder.toml"]
    assert str(folder) not in "".join(course.problems)


def test_an_empty_or_missing_folder_is_reported(folder):
    assert "holds no lessons" in read_course().problems[0]
    folder.rmdir()
    assert "cannot be read" in read_course().problems[0]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(line_end):
    assert parse_lesson("a", GOOD.replace("\n", line_end).encode("utf-8-sig")) == parse_lesson("a", GOOD.encode())


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_other_encodings_are_named(encoding):
    with pytest.raises(ExplorerError, match="not in UTF-8"):
        parse_lesson("a", GOOD.encode(encoding))


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (GOOD + "outro = “curly”", "(at line 9, column 9)"),
        (GOOD + 'outro =\xa0"x"', r"in 'outro =\xa0"),
        (GOOD + 'outro = """never closed', "end of document"),
        ("", '"title" is missing'),
        (NO_EXAMPLE, 'Give either "example"'),
        (GOOD + 'tokeniser = "protein"', 'Did you mean "tokenizers"?'),
        (GOOD + "outro = 3", '"outro" must be text'),
        (GOOD + 'view = "movie"', "Choose from tokens, steps, training"),
        (GOOD + "tokenizers = []", "must list 1 to 6 names"),
        (GOOD + "tokenizers = 3", "must list 1 to 6 names"),
        (GOOD + 'offer = "not a name"', "a name on the Hub"),
        (GOOD + 'view = "training"\ntokenizers = "protein"', 'Remove "tokenizers"'),
        (NO_EXAMPLE + 'language = "greek"', 'Did you mean "Greek"?'),
        (GOOD + 'outro = "{token}"', 'Did you mean "tokens"?'),
        (GOOD + 'outro = "{tokens 2}"', "asks for tokenizer 2"),
        (GOOD + 'outro = "{tokens 0}"', "counted from 1"),
        (GOOD + 'outro = "{premium}"', 'needs a lesson with a "language"'),
        (GOOD + """outro = '{name "x"}'""", "takes no text"),
        (GOOD + 'outro = "{tokens “x”}"', 'In "outro": The brace'),
        (GOOD + r"""outro = '{tokens "C:\dir"}'""", "backslash"),
        (GOOD + r"""outro = '{tokens "\ud800"}'""", "backslash"),
    ],
)
def test_faults_are_explained(source, message):
    with pytest.raises(ExplorerError, match=re.escape(message)):
        parse_lesson("a", source.encode())


def test_prose():
    first, second = parse_prose('A **b** `{c}`\n \n{ids " x}\\n" 2}')
    assert first == (Phrase("plain", "A "), Phrase("bold", "b"), Phrase("plain", " "), Phrase("code", "{c}"))
    assert second == (Figure("ids", " x}\n", 2),)
