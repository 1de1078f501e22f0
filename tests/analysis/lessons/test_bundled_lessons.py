"""The bundled lessons: their figures are the library's, and what their words rely on is true."""

import re
import string

import pytest
import tokenizers

import explorer
from explorer.analysis.corpus.languages import passage
from explorer.analysis.lessons.course import read_course
from explorer.analysis.lessons.figures import Quantity, sentence_in, work_out
from explorer.analysis.lessons.lesson import parse_lesson
from explorer.analysis.lessons.prose import Figure
from explorer.paths import ROOT
from explorer.tokenizer.sources.bundled import bundled_files, catalog
from explorer.views.lesson import intro_body, outro_body
from tests.tokenizer_files import bpe, tokenizer_file

LESSONS = read_course().lessons


def figure(name, tokenizer, typed="", text=None, language=None):
    wanted = Figure(name, text, 1)
    return work_out([wanted], [explorer.load(tokenizer)], typed, language)[wanted]


def library(name):
    return tokenizers.Tokenizer.from_buffer(bundled_files(name).data)


def splits(lesson, text=None):
    """Where each of the lesson's tokenizers ends its tokens."""
    text = text or LESSONS[lesson].example
    return [explorer.segment(name, text, False).tokens["end"].tolist() for name in LESSONS[lesson].tokenizers]


def test_there_are_eleven_and_all_work_offline():
    assert len(LESSONS) == 11 and not read_course().problems
    assert {name for lesson in LESSONS.values() for name in lesson.tokenizers} <= set(catalog())


def test_every_figure_has_a_value_whatever_tokenizer_comes_first(bundled):
    others = {name: explorer.load(name) for name in catalog()}
    for lesson in LESSONS.values():
        shown = [bundled, *map(others.get, lesson.tokenizers[1:])]
        is_chat = lesson.view == "chat"
        for typed in ('[{"role": "user", "content": ""}]' if is_chat else "", lesson.example):
            values = work_out(lesson.figures, shown, typed, lesson.language, is_chat=is_chat)
            html = intro_body(lesson, values) + outro_body(lesson, values)
            assert '"computed">?' not in html and "{" not in html and "�" not in html


def test_figures_are_the_librarys():
    encoding = library("demo-wordpiece").encode("Hello 猫")
    assert figure("tokens", "demo-wordpiece", "Hello 猫") == Quantity(len(encoding.ids) - 2, "token")
    assert figure("ids", "demo-wordpiece", "other", "Hello 猫").items == tuple(map(str, encoding.ids[1:-1]))
    assert figure("input", "demo-wordpiece", "the 猫").items == ("[CLS]", "the", "[UNK]", "[SEP]")
    assert figure("unspelled", "demo-wordpiece", "Hello 猫") == Quantity(1, "character")
    assert figure("bytes", "protein", "é猫") == Quantity(5, "byte")
    assert figure("vocabulary", "demo-bpe").number == library("demo-bpe").get_vocab_size()
    assert figure("pieces", "demo-bpe", "word " * 100).more


@pytest.mark.parametrize("name", ["demo-bpe", "demo-unigram", "llama-style"])
def test_quoted_figures_are_the_examples_own_tokens(name):
    marks = [{"type": "Prepend", "prepend": "▁"}, {"type": "Replace", "pattern": {"String": " "}, "content": "▁"}]
    letters = bpe(["▁", "\n", "\t", *string.ascii_letters, *string.digits, *"+=:()"])
    llama_style = tokenizer_file(letters, normalizer={"type": "Sequence", "normalizers": marks})
    tokenizer = explorer.load(llama_style if name == "llama-style" else name)

    def quoted_ids(lesson, *quotes):
        figures = [Figure("ids", quote, 1) for quote in quotes]
        values = work_out(figures, [tokenizer], "", example=LESSONS[lesson].example)
        return [int(item) for each in figures for item in values[each].items]

    def ids(text):
        return explorer.segment(tokenizer, text, False).ids

    assert quoted_ids("spaces", "water", " water", " Water") == ids("water water Water")
    assert quoted_ids("digits", "1999", "+1=", "2000") == ids("1999+1=2000")
    assert quoted_ids("code", "if ready:", "\n        go()") == ids("if ready:\n        go()")
    assert quoted_ids("code", "if ready:", "\n\tgo()") == ids("if ready:\n\tgo()")


def test_the_premium_is_measured_only_where_the_text_survives():
    greek, english = (sum(map(len, library("demo-bpe").encode_batch(passage()[name]))) for name in ("Greek", "English"))
    assert figure("premium", "demo-bpe", language="Greek").startswith(f"{greek / english:.1f} times")
    assert figure("premium", "demo-wordpiece", language="Greek").startswith("no fair figure")
    assert figure("english", "demo-bpe", language="Greek").number == len(
        library("demo-bpe").encode(sentence_in("English")).ids
    )


def test_the_examples_make_their_points():
    assert explorer.segment("wordlevel-code", LESSONS["subwords"].example).unknown
    assert len(set(map(tuple, splits("algorithms")))) == 3
    assert all(ends[-3:] == [9, 13, 17] for ends in splits("algorithms", "such carelessness"))  # care less ness
    assert splits("digits", "1999")[1] == [1, 2, 3, 4]
    assert splits("digits", "1999")[0] != splits("digits", "2000")[0]
    assert len(splits("code", "if ready:\n        go()")[1]) == len(splits("code", "if ready:\ngo()")[1])
    assert library("demo-wordpiece").encode("🍓").ids == library("demo-wordpiece").encode("🐈").ids
    for name in LESSONS["special"].tokenizers:
        kinds = explorer.segment(name, LESSONS["special"].example, False).tokens["kind"]
        assert kinds.tolist().count("special") == 1


def test_a_teachers_text_stays_text():
    source = """title = "T"\nexample = ""\nquestion = "<b>?"\nintro = '<img> `<img>` **<img>** {pieces "<img>"}'"""
    lesson = parse_lesson("a", source.encode())
    values = work_out(lesson.figures, [explorer.train("<img>", 300, pre_tokenizer="none").tokenizer], "")
    assert intro_body(lesson, values).count("&lt;img&gt;") == 4
    assert "&lt;b&gt;?" in outro_body(lesson, values)


@pytest.mark.parametrize(
    "source", re.findall(r"```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S)
)
def test_the_manuals_lesson_loads(source):
    lesson = parse_lesson("manual", source.encode())
    assert work_out(lesson.figures, [explorer.load(name) for name in lesson.tokenizers], lesson.example)
