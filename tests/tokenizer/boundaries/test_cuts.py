"""Cutting a text at safe cuts, and re-encoding only around an edit, never changes the result."""

import random
from itertools import product

import pytest
import regex
import tokenizers
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import explorer
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import Backend, align
from explorer.tokenizer.boundaries.regex_reach import reach
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES
from tests.generated import FRAGMENTS, GPT4_PATTERN, byte_level, replace_step, split_step, texts, tokenizer_files
from tests.tokenizer_files import added, bpe, hub_path, library_ids, reference, tokenizer_file


def columns(alignment):
    return [getattr(alignment, name).tolist() for name in ("ids", "starts", "ends", "kinds", "lost")]


@settings(max_examples=400)
@given(tokenizer_files(), st.lists(texts, min_size=5, max_size=5))
def test_cutting_at_every_safe_cut_gives_the_whole_texts_tokens(data, samples):
    backend, library = Backend(read(data)), reference(data)
    for text in samples:
        whole = align(backend, text)
        parts = [align(backend, excerpt.text).placed(excerpt) for excerpt in backend.cuts.excerpts(text, 1)]
        assert columns(Alignment.join(parts)) == columns(whole)
        expected = library_ids(library, text)
        assert whole.ids.tolist() == expected if expected is not None else len(whole.lost)


def random_edits(text, fragments, seed, count):
    chance = random.Random(seed)
    for _ in range(count):
        start = chance.randint(0, len(text))
        inserted = "".join(chance.choices(fragments, k=chance.choice([0, 1, 1, 4])))
        text = text[:start] + inserted + text[start + chance.choice([0, 0, 1, 5]) :]
        yield text


def check_edits(tokenizer, library, fragments, seed, count):
    live = explorer.segment(tokenizer, "")
    for text in random_edits("It's a cab, a  bad cab.\n    x = 12345\n", fragments, seed, count):
        live = live.edited(text)
        assert columns(live.alignment) == columns(explorer.segment(tokenizer, text).alignment), repr(text)
        assert library_ids(library, text) in (live.ids, None)


@given(tokenizer_files(), st.integers())
def test_random_edits_match_a_full_encode_on_generated_tokenizers(data, seed):
    check_edits(explorer.load(data), reference(data), FRAGMENTS, seed, count=15)


def test_random_edits_match_a_full_encode_on_real_tokenizers(real_file):
    tokenizer = explorer.load(real_file)
    specials = list(tokenizer.outline.special_tokens.values())
    fragments = [*FRAGMENTS, *specials[:3], *specials[-1:], " the", "ing", " नमस्ते", "مرحبا "]
    check_edits(tokenizer, reference(real_file), fragments, seed=1, count=120)


@pytest.mark.hub
@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "xlmr", "roberta", "smollm2"])
def test_well_known_tokenizers_can_be_cut_between_words_and_lines(name):
    cuts = explorer.load(hub_path(name)).outline.cuts
    assert [match.start() for match in regex.finditer(cuts.pattern, "one twö  三\nend")] == [3, 7, 10]


@pytest.mark.parametrize(
    ("pattern", "separator", "expected"),
    [
        (GPT4_PATTERN, " ", (True, True)),
        (GPT4_PATTERN, "\n", (False, False)),
        (r"[\s\S]", " ", (True, True)),
        (r"\p{N}{1,3}", " ", (True, False)),
        (r"\[[^\]]+]|.", " ", (False, False)),
        (r"^\w+|\s+", " ", (False, False)),
        (r"\P{L}+", " ", (False, False)),
        (r"[[:print:]]+", " ", (False, False)),
        (r"\h+|\s", " ", (False, False)),  # a hexadecimal digit in Oniguruma, and a space elsewhere
        (r"[\S ]{1}+|\s", " ", (False, False)),
        (r"(?m:a.)|\s", "\n", (False, False)),
        ("(" * 3000 + "a" + ")" * 3000, " ", (False, False)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_reach_of_a_regex(pattern, separator, expected):
    assert reach(pattern, separator) == expected


ATOMS = ["a", " ", "1", ".", r"\s", r"\S", r"\w", r"\W", r"\n", r"\p{L}", r"\P{L}", "[a ]", r"[^\s1]", r"[\r\n]", "$"]
regexes = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("{}|{}".format, inner, inner),
        st.builds("(?:{}){}".format, inner, st.sampled_from(["+", "*", "?", "+?", "++", "{2}", "{1,3}"])),
        st.builds("{}{}{})".format, inner, st.sampled_from(["(?=", "(?!"]), inner),
    ),
    max_leaves=5,
)


@settings(max_examples=600)
@given(regexes, st.sampled_from(" \n，"), st.lists(st.text("a1. \n，", max_size=4), min_size=8, max_size=8))
@pytest.mark.slow
def test_a_regex_that_is_said_to_stay_on_one_side_does_so_in_the_library(pattern, separator, sides):
    letters = "a中" if separator == "，" else ""
    found = reach(pattern, separator, letters)
    assume(found.stays_on_one_side)
    keep_matches = tokenizers.pre_tokenizers.Split(tokenizers.Regex(pattern), "removed", invert=True)

    def matches(text):
        return [part for part, _ in keep_matches.pre_tokenize_str(text)]

    for before, last, after in product(sides, letters or "a1.", sides):
        left, right = before + last, separator + after
        assert matches(left + right) == matches(left) + matches(right)
        assert not found.always_matches_separator or keep_matches.pre_tokenize_str(right)[0][1][0] == 0


def cut_places(data, text):
    return [match.start() for match in regex.finditer(explorer.load(data).outline.cuts.pattern, text)]


def test_runs_of_spaces_as_added_tokens_leave_the_cuts_between_words():
    runs = [added(" " * length, special=False, normalized=True) for length in (2, 3, 4)]
    data = tokenizer_file(bpe(BYTE_ALPHABET), normalizer={"type": "NFC"}, pre_tokenizer=byte_level(), added_tokens=runs)
    assert cut_places(data, "één    två\n  x") == [3, 10]


LLAMA2_STYLE = {
    "type": "Sequence",
    "normalizers": [{"type": "Prepend", "prepend": "▁"}, replace_step(" ", "▁")],
}
MERGES_COMMA = bpe([*FALLBACK_PIECES, *"▁好，", "好，"], [("好", "，")], byte_fallback=True)
LLAMA3_STYLE = {"type": "Sequence", "pretokenizers": [split_step(GPT4_PATTERN), byte_level(use_regex=False)]}


@pytest.mark.parametrize(
    ("model", "stages", "expected"),
    [
        (bpe(BYTE_ALPHABET), {"pre_tokenizer": byte_level()}, [2, 5]),
        (bpe(BYTE_ALPHABET), {"pre_tokenizer": LLAMA3_STYLE}, [2, 5]),
        (MERGES_COMMA, {"normalizer": LLAMA2_STYLE}, [5]),
        ({"type": "Unigram", "vocab": [["a", -1.0]], "unk_id": 0}, {"pre_tokenizer": {"type": "WhitespaceSplit"}}, []),
    ],
    ids=["gpt2", "llama3", "a merge across", "unigram"],
)
def test_chinese_is_cut_where_a_clause_ends(model, stages, expected):
    assert cut_places(tokenizer_file(model, **stages), "你好，世界。”，") == expected


def test_unigram_places_each_byte_on_its_own_character():
    vocab = [["<unk>", 0.0], ["a", -1.0], *([piece, -9.0] for piece in FALLBACK_PIECES)]
    data = tokenizer_file({"type": "Unigram", "vocab": vocab, "unk_id": 0, "byte_fallback": True})
    found = explorer.segment(data, "a\né中a\n").alignment
    assert found.starts.tolist() == [0, 1, 2, 2, 3, 3, 3, 4, 5] == (found.ends - 1).tolist()
