"""The replays end where the library does, and get there the way the textbook says."""

import os
import pickle
import random
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.algorithms.bpe import merge_steps
from explorer.algorithms.unigram import encode as best_split
from explorer.algorithms.wordpiece import encode as longest_first
from explorer.analysis.trace.bpe import BpeReplay, Shortcut
from explorer.analysis.trace.merge_tree import pairs
from explorer.analysis.trace.unigram import path_to
from explorer.analysis.trace.worker import replaying
from explorer.paths import FIXTURES
from explorer.tokenizer.backend import Backend, align
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.pieces import FALLBACK_PIECES
from tests.analysis.trace.samples import unigram, wordpiece
from tests.generated import texts, tokenizer_files
from tests.outcomes import ENCODING_CASES
from tests.tokenizer_files import added, bpe, library_ids, reference, tokenizer_file


def steps_of(model, text, **stages):
    traced = explorer.trace(tokenizer_file(model, **stages), text)
    assert traced.agrees
    return [" ".join(step.pieces) for step in traced.words[0].steps]


def sample_lines():
    """Lines in many languages: the project's own, and a seeded sample of udhr.txt if it is at hand."""
    lines = (FIXTURES / "languages.toml").read_text("utf-8").splitlines()
    sample = random.Random(4).sample(lines, 30)
    for path in Path(os.environ["EXPLORER_CORPORA"]).glob("udhr.txt") if "EXPLORER_CORPORA" in os.environ else ():
        sample += random.Random(4).sample(path.read_text("utf-8").split("\n"), 50)
    return sample


def test_the_worked_example():
    traced = explorer.trace("bpe-hello", "Hello world this is a test")
    word = traced.words[-1]
    assert [" ".join(step.pieces) for step in word.steps] == ["Ġ t e s t", "Ġt e s t", "Ġt es t", "Ġtes t", "Ġtest"]
    assert (word.start, word.end, word.ids) == (21, 26, [30])
    assert traced.ids == [31, 29, 27, 24, 23, 30]
    assert (
        list(traced.table.query("word == 5")["rank"]) == [step.action.rank for step in word.steps[1:]] == [2, 4, 13, 17]
    )


def test_real_tokenizers_end_with_the_librarys_ids(real_file):
    tokenizer, library = explorer.load(real_file), reference(real_file)
    specials = "".join(f"a{token} b" for token in list(tokenizer.outline.special_tokens.values())[:3])
    for line in [*sample_lines(), specials, "", " ", "=" * 70 + "." * 9 + "0" * 11]:
        traced = explorer.trace(tokenizer, line)
        assert traced.agrees, line
        assert library_ids(library, line, add_special_tokens=False) in (traced.ids, None), line


@settings(max_examples=200)
@given(tokenizer_files(), st.lists(texts, min_size=4, max_size=4))
def test_generated_tokenizers_end_with_the_librarys_ids(file, some_texts):
    backend, library = Backend(read(file)), reference(file)
    for text in some_texts:
        replays = [replay for _, replay in replaying.replays(backend, text)]
        ids = [token.id for replay in replays for token in replay.tokens]
        assert ids == align(backend, text).ids.tolist()
        assert library_ids(library, text, add_special_tokens=False) in (ids, None)
        for replay in replays:
            assert replay.pieces_at(replay.last_step) == [token.piece for token in replay.tokens]


@given(
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99)), max_size=20), st.text("ab", min_size=1), st.randoms()
)
def test_each_bpe_step_is_that_of_the_plain_algorithm(choices, word, shuffler):
    pieces, merges = ["a", "b"], []
    for left, right in choices:
        merges.append((pieces[left % len(pieces)], pieces[right % len(pieces)]))
        pieces.append("".join(merges[-1]))
    shuffler.shuffle(merges)
    ranks = {pair: rank for rank, pair in enumerate(merges, 1)}
    ((_, replay),) = replaying.replays(Backend(read(tokenizer_file(bpe(dict.fromkeys(pieces), merges)))), word)

    steps, history = list(merge_steps(word, merges)), pairs(replay)
    assert [replay.pieces_at(step) for step in range(replay.last_step + 1)] == steps
    for step, state in enumerate(steps):
        alive = sorted((p.position, p.rank) for p in history if p.born <= step and (p.gone is None or step < p.gone))
        assert [rank for _, rank in alive] == [ranks.get(pair) for pair in pairwise(state)]


def assert_replay_and_library_give(expected, model, word):
    file = tokenizer_file(model)
    replay = replaying.word_replayer(Backend(read(file)))(word)
    assert [token.piece for token in replay.tokens] == reference(file).encode(word).tokens == expected


@given(st.sets(st.from_regex("(##)?[ab]{1,3}", fullmatch=True), min_size=6), st.text("ab", min_size=1, max_size=9))
def test_wordpiece_is_the_plain_algorithm(pieces, word):
    assert_replay_and_library_give(longest_first(word, pieces), wordpiece(["[UNK]", *sorted(pieces)]), word)


@given(st.dictionaries(st.text("ab", min_size=2, max_size=4), st.integers(-9, -1)), st.text("ab", min_size=1))
def test_unigram_is_the_plain_algorithm_even_in_its_ties(longer, word):
    scores = {"?": -9, "a": -2, "b": -3} | longer
    assert_replay_and_library_give(best_split(word, scores), unigram(scores), word)


@pytest.mark.parametrize(
    ("model", "text", "expected"),
    [
        (bpe(["a", "aa"], ["aa"]), "aaa", ["a a a", "aa a"]),
        (bpe(["a", "b", "c", "ab", "bc"], ["ab", "bc", "ab"]), "abc", ["a b c", "a bc"]),
        (bpe(["a", "b", "ab"], ["ab"]), "aZb", ["a b", "ab"]),
        (bpe(["a", "b", "ab"], ["ab"], dropout=1.0), "ab", ["a b", "ab"]),
        (bpe(["a", "b"]), "ab", ["a b"]),
        (bpe(["a", "##b", "ab"], [("a", "##b")], continuing_subword_prefix="##"), "abb", ["a ##b ##b", "ab ##b"]),
        (bpe(["a", "b</w>", "ab</w>"], [("a", "b</w>")], end_of_word_suffix="</w>"), "ab", ["a b</w>", "ab</w>"]),
        (bpe(["a", *FALLBACK_PIECES], byte_fallback=True), "aé", ["a <0xC3> <0xA9>"]),
        (bpe(["?", "a"], unk_token="?", fuse_unk=True), "aXYa", ["a ? a"]),
        (bpe(["?", "a"], unk_token="?"), "aXYa", ["a ? ? a"]),
        (wordpiece(["[UNK]", "u", "un", "##do"]), "undo", ["undo", "un ##do", "un ##do"]),
        (wordpiece(["[UNK]", "u", "un", "##ndo"]), "undo", ["undo", "un ##do", "[UNK]"]),
        (wordpiece(["[UNK]", "undo"], most=3), "undo", ["undo", "[UNK]"]),
        ({"type": "WordLevel", "vocab": {"?": 0, "a": 1}, "unk_token": "?"}, "aa", ["aa", "?"]),
        (unigram({"?": 0, "a": -2, "b": -2, "ab": -3}), "abXY", [*["a b X Y"] * 2, *["ab X Y"] * 3, "ab ?"]),
    ],
)
def test_steps(model, text, expected):
    assert steps_of(model, text) == expected


def test_lost_characters_do_not_join_into_a_piece():
    assert steps_of(unigram({"xy": -1, "a": -1}, unk_id=None), "axy")[-1] == "a"


def test_ignore_merges_is_a_shortcut_that_remembers_the_long_way():
    file = tokenizer_file(bpe(["a", "b", "c", "ab", "abc"], ["ab"], ignore_merges=True))
    shortcut, other = (explorer.trace(file, text).words[0].replay for text in ("abc", "cab"))
    assert isinstance(shortcut, Shortcut) and isinstance(other, BpeReplay)
    assert [token.piece for token in shortcut.long_way.tokens] == ["ab", "c"]


@pytest.mark.parametrize("times", [0, 2])
def test_a_template_that_drops_or_repeats_the_text(times):
    single = [{"Sequence": {"id": "A", "type_id": 0}}] * times
    template = {"type": "TemplateProcessing", "single": single, "pair": [], "special_tokens": {}}
    file = tokenizer_file(bpe(["a"]), post_processor=template)
    assert explorer.trace(file, "a").ids == reference(file).encode("a", add_special_tokens=False).ids == [0] * times
    assert list(explorer.pipeline(file, "a").table.output[3:5]) == [["a"], ["a"] * times]


def test_an_added_token_skips_the_model():
    traced = explorer.trace(tokenizer_file(bpe(["a", "<", "s", ">"]), added_tokens=[added("<s>")]), "a<s>a")
    assert [[step.pieces for step in word.steps] for word in traced.words] == [[["a"]], [["<s>"]], [["a"]]]
    assert traced.ids == [0, 4, 0]


@pytest.mark.parametrize(("name", "text"), [("char-english", "café"), ("protein", "MKXV")])
def test_where_the_library_raises_the_rest_is_traced(name, text):
    traced = explorer.trace(name, text)
    assert len(traced.ids) == 3 and traced.ids == explorer.segment(name, text, add_special_tokens=False).ids


@given(st.dictionaries(st.text("ab", min_size=2, max_size=3), st.floats(-9, -1)), st.text("ab", min_size=1, max_size=7))
def test_unigrams_runners_up_are_the_best_of_all_splits(longer, word):
    scores = {"?": -9.0, "a": -2.5, "b": -3.0} | longer
    replay = replaying.word_replayer(Backend(read(tokenizer_file(unigram(scores)))))(word)

    def totals(rest):
        heads = (piece for piece in scores if rest.startswith(piece))
        return [scores[head] + total for head in heads for total in totals(rest[len(head) :])] if rest else [0]

    splits = replay.best_splits(5)
    assert [sum(edge.score for edge in split) for split in splits] == pytest.approx(sorted(totals(word))[::-1][:5])
    assert splits[0] == path_to(replay.kept, len(word))
    assert len(set(map(tuple, splits))) == len(splits)


def test_unigram_ties_fall_as_in_the_library():
    """Splits of a run differ only in the order of a sum, so the last bit of each score decides."""
    generator = random.Random(0)
    for _ in range(150):
        file = tokenizer_file(unigram({piece: generator.uniform(-12, -8) for piece in ("?", "a", "aa", "aaa")}))
        backend, library = Backend(read(file)), reference(file)
        for word in ("a" * 7, "a" * 11, "a" * 20):
            assert [token.id for token in replaying.word_replayer(backend)(word).tokens] == library.encode(word).ids


@pytest.mark.parametrize("name", ["demo-bpe", "demo-unigram"])
def test_the_record_of_a_long_word_grows_in_line_with_it(name):
    word = "".join(random.Random(0).choices("etaoinshr", k=10_000))
    short, long = (explorer.trace(name, text) for text in (word[:1000], word))
    assert long.agrees and len(long.words) == 1 and len(long.words[0].steps) > 2000
    assert len(pickle.dumps(long.words)) < 20 * len(pickle.dumps(short.words))
    assert "".join(long.words[0].steps[1500].pieces).endswith(word)


@pytest.mark.parametrize(("path", "text"), ENCODING_CASES)
def test_odd_files_end_with_the_librarys_ids(path, text):
    assert explorer.trace(path, text).ids == explorer.segment(path, text, add_special_tokens=False).ids
