"""Passages of long texts, and what the stepper says."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings

import explorer
from explorer import limits
from explorer.analysis.trace import passage as passages
from explorer.analysis.trace.passage import Passage, parts, passage, passage_count
from explorer.analysis.trace.worker.replaying import trace_words
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.formats.registry import read
from explorer.views.markup import spaced
from explorer.views.stepper import stepper
from tests.analysis.trace.samples import ONE_WORD, plain, unigram, wordpiece
from tests.generated import texts, tokenizer_files
from tests.tokenizer_files import added, bpe, tokenizer_file


def told(source, text):
    view = stepper(passage(explorer.load(source), text))
    return plain(spaced(caption for scene in view.scenes for caption in scene.captions) + view.notes)


@pytest.mark.parametrize(
    ("model", "text", "expected"),
    [
        (bpe(["a", "b", "ab", "ba"], ["ba", "ab"]), "aba", "b + a has the lowest rank, 1, so it merges next, into ba."),
        (bpe(["a", "aa"], ["aa"]), "aaaa", "This pair occurs 3 times, and the leftmost goes first."),
        (bpe(["a", "b", "ab"], ["ab"]), "abb", "No two neighbours are in the merge table, so BPE stops: 2 tokens."),
        (bpe(["a", "b", "ab"], ["ab"]), "aZb", "There is no piece for Z, which is lost."),
        (bpe(["a", "b", "ab"], ["ab"], dropout=0.5), "ab", "Dropout is off here"),
        (bpe(["a"]), "aa", "no merges at all"),
        (bpe(["?", "a"], unk_token="?", fuse_unk=True), "aXY", "no piece for XY, so the unknown token stands in"),
        (bpe(["a", "<0xC3>", "<0xA9>"], byte_fallback=True), "aé", "no piece for é, so byte tokens stand in"),
        (bpe(["a", "b", "ab"], ignore_merges=True), "ab", "Merging would have given a b instead."),
        (wordpiece(["[UNK]", "un", "##do"]), "undo", "After 2 failed look-ups, un is the longest piece that fits."),
        (wordpiece(["[UNK]", "un"]), "undo", "No piece fits here, not even ##d."),
        (wordpiece(["[UNK]"], most=3), "undo", "over this file's limit of 3"),
        (wordpiece(["un"]), "undo", "The real tokenizer would fail here"),
        (unigram({"?": 0, "a": -2, "b": -2, "ab": -3}), "ab", "scores −3.00, 1.00 ahead of the runner-up"),
        (unigram({"?": 0, "a": -2, "b": -2, "ab": -4}), "ab", "It is a tie, and the longer last piece wins."),
        (unigram({"?": 0}), "Z" * 200, "It ends as 1 token. There is no piece for Z, so one unknown token"),
        (unigram({"a": -2}, unk_id=None), "aZa", "Z is not a piece, and this file has no unknown token"),
        ({"type": "WordLevel", "vocab": {"?": 0}, "unk_token": "?"}, "a", "the whole word becomes the unknown token"),
    ],
)
def test_what_the_stepper_says(model, text, expected):
    assert expected in told(tokenizer_file(model), text)


def test_a_replay_that_differs_says_so_and_shows_the_librarys_tokens():
    traced = explorer.trace("bpe-hello", "Hello world")
    assert "same ids" in plain(traced._repr_html_())
    wrong = replace(traced, words=traced.words[:1])
    shown = plain(wrong._repr_html_())
    assert not wrong.agrees and "do not end with the tokenizers library's ids" in shown and "31 29" in shown
    assert "same ids" not in shown


def test_a_notebook_without_scripts_still_reads():
    traced = explorer.trace("bpe-hello", "a test")
    assert "·t es t" in plain(traced._repr_html_()) and "·tes t" in plain(traced.words[1]._repr_html_())


def test_pieces_stay_text():
    markup = "<img/src=x>&amp;\"'{0}</script>"
    for model in (bpe(dict.fromkeys(markup)), wordpiece(["[UNK]", markup]), unigram({"?": 0, markup: -1})):
        for stages in ({}, {"added_tokens": [added(markup)]}):
            html = explorer.trace(tokenizer_file(model, **stages), markup)._repr_html_()
            assert "<img" not in html and html.count("</script>") == 1 and markup in plain(html)


def test_partial_bytes_are_shown_as_bytes():
    html = explorer.trace("demo-bpe", "🍓é")._repr_html_()
    assert r"\xf0" in plain(html) and "\ufffd" not in html and r"\ufffd" not in html


@settings(max_examples=150)
@given(tokenizer_files(), texts)
def test_any_word_can_be_shown_in_parts(file, text):
    words, *_ = trace_words(Backend(read(file)), text, plain_specials=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(passages, "_WHOLE_WORD_CHARS", 3)
        patch.setattr(passages, "_PART_CHARS", 2)
        for word in words:
            replays = [part.replay for part in parts(word)]
            assert [token.id for replay in replays for token in replay.tokens] == word.ids
            for replay in replays:
                assert replay.pieces_at(replay.last_step) == [token.piece for token in replay.tokens]
        view = stepper(Passage(words, explorer.trace("bpe-hello", "")))
    for word, scene in zip(view.words, view.scenes, strict=False):
        assert len(scene.captions) == len(word.steps)


@pytest.mark.parametrize(("source", "letters"), [(ONE_WORD, "aabb "), ("demo-bpe", "the \n"), ("demo-unigram", "thea")])
def test_the_passages_of_a_long_text_hold_the_whole_texts_tokens(source, letters):
    tokenizer, text = explorer.load(source), "".join(random.Random(0).choices(letters, k=2000))
    seen = set()
    for number in range(passage_count(text)):
        shown = passage(tokenizer, text, number)
        assert shown.in_context and sum(len(word.text) for word in shown.words) < 400
        seen |= {
            (at + shown.shift, token)
            for word in shown.words
            for at, token in zip(word.token_starts, word.ids, strict=True)
        }
    whole = explorer.trace(tokenizer, text)
    assert seen == {pair for word in whole.words for pair in zip(word.token_starts, word.ids, strict=True)}


def test_a_word_too_long_to_trace_at_each_pause_is_cut_and_that_is_said():
    shown = passage(explorer.load("demo-bpe"), "then" * limits.STEPPED_WORD_CHARS, 150)
    assert len(shown.trace.segmentation.text) == limits.STEPPED_WORD_CHARS and shown.words
    assert "traced as a text of their own" in plain(stepper(shown).notes)
