"""Cutting a text at safe cuts, and re-encoding only around an edit, never changes the result."""

import random

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import explorer
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.encoding import align
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.reading import read
from explorer.tokenizer.regex_shape import reach
from tests.generated import FRAGMENTS, GPT4_PATTERN, texts, tokenizer_files
from tests.tokenizer_files import hub_path, library_ids, reference


def columns(alignment):
    return [getattr(alignment, name).tolist() for name in ("ids", "starts", "ends", "kinds", "lost")]


@settings(max_examples=400)
@given(tokenizer_files(), st.lists(texts, min_size=5, max_size=5))
def test_cutting_at_every_safe_cut_gives_the_whole_texts_tokens(data, samples):
    engine, library = Engine(read(data)), reference(data)
    cuts = find_cuts(engine)
    for text in samples:
        whole = align(engine, text)
        parts = [
            align(engine, text[start:end], after_cut=start > 0).between(0, None, shift=start)
            for start, end in cuts.blocks(text, 1)
        ]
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
    ],
)
def test_reach_of_a_regex(pattern, separator, expected):
    assert reach(pattern, separator) == expected
