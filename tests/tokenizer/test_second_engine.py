"""Within its scope the second engine gives the library's ids, and outside it, or when it fails, the library works."""

import random
import sys
from itertools import batched, product

import pytest
import regex
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import explorer
from explorer.tokenizer import patterns
from explorer.tokenizer.backend import Backend, second_engine
from explorer.tokenizer.backend.batches import map_encoded
from explorer.tokenizer.backend.engine_scope import REGEXES
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, in_byte_alphabet
from tests.generated import ADDED, FRAGMENTS, byte_level, replace_step, split_step
from tests.tokenizer_files import added, bpe, bundled_path, hub_path, reference, tokenizer_file

ENOUGH = second_engine.WORTH_LOADING_BYTES
NFC = {"type": "NFC"}
BYTE_LEVEL_STEPS = {
    "gpt2": [byte_level()],
    "prefix": [byte_level(add_prefix_space=True)],
    "each-digit": [{"type": "Digits", "individual_digits": True}, byte_level()],
    "digit-runs": [{"type": "Digits", "individual_digits": False}, byte_level(add_prefix_space=True)],
    **{f"regex{index}": [split_step(each), byte_level(use_regex=False)] for index, each in enumerate(REGEXES)},
}
MARK_SPACES = replace_step(" ", "▁")
SENTENCEPIECE_STAGES = [
    {"normalizer": {"type": "Sequence", "normalizers": [{"type": "Prepend", "prepend": "▁"}, MARK_SPACES]}},
    {"normalizer": MARK_SPACES},
    {"normalizer": MARK_SPACES, "pre_tokenizer": split_step(" ", "MergedWithPrevious", "String")},
    *(
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme, "split": split}}
        for scheme, split in product(["always", "first", "never"], [True, False])
    ),
]
MORE_FRAGMENTS = [
    *FRAGMENTS,
    "A",
    "AB",
    "'S",
    "'LL",
    "ſ",
    "/",
    "12",
    "1234",
    "٣",
    "²",
    "\x1c",
    "\x85",
    "\u212a",
    ">\u0338",
]


def in_turn(steps):
    return {"type": "Sequence", "pretokenizers": steps} if len(steps) > 1 else steps[0]


def rows(ids, lengths):
    ids = iter(ids.tolist())
    return [[next(ids) for _ in range(length)] for length in lengths]


def differences(data, texts):
    """The texts that the engine takes on and gets wrong, with no help from its own checks; and how many it takes on."""
    engine = second_engine.SecondEngine(backend := Backend(read(data)), second_engine.scope_of(backend))
    engine.load()
    assert not engine.has_given_way
    chunks = Chunks.of(texts)
    tokens = engine._unchecked(chunks)
    served = [each for each in zip(texts, rows(*tokens), ~engine.refused(chunks, tokens), strict=True) if each[2]]
    expected = reference(data).encode_batch_fast([text for text, *_ in served], add_special_tokens=False)
    return [text for (text, ids, _), each in zip(served, expected, strict=True) if ids != each.ids], len(served)


@st.composite
def files_of_its_families(draw):
    """With merges in any order, some twice, and pieces that no merge makes."""
    if is_byte_level := draw(st.booleans()):
        pieces = list(draw(st.sampled_from([BYTE_ALPHABET, BYTE_ALPHABET, BYTE_ALPHABET[:200]])))
        common = list(in_byte_alphabet("ab A.'s1\n/é".encode()))
        steps = draw(st.sampled_from(list(BYTE_LEVEL_STEPS.values())))
        stages = {"normalizer": draw(st.sampled_from([None, NFC])), "pre_tokenizer": in_turn(steps)}
    else:
        pieces, common = ["<unk>", *FALLBACK_PIECES, *"c,é "], list("ab▁▁.1\n中")
        stages = draw(st.sampled_from(SENTENCEPIECE_STAGES))
    merges = []
    for _ in range(draw(st.integers(0, 40))):
        merges.append((draw(st.sampled_from(common)), draw(st.sampled_from(common))))
        common.append("".join(merges[-1]))
    merges = draw(st.permutations(merges)) if draw(st.booleans()) else merges
    ignores = is_byte_level and draw(st.booleans())
    model = bpe(
        dict.fromkeys([*pieces, *common, "cab"]), merges, byte_fallback=not is_byte_level, ignore_merges=ignores
    )
    offered = [*ADDED, added("\n\n", special=False), added("▁▁", special=False), added("<s>", normalized=True)]
    tokens = draw(st.lists(st.sampled_from(offered), max_size=3, unique_by=lambda token: token["content"]))
    return tokenizer_file(model, added_tokens=tokens, **stages)


@settings(max_examples=400)
@given(files_of_its_families(), st.integers())
def test_generated_tokenizers(data, seed):
    assume(second_engine.scope_of(Backend(read(data))))
    chance = random.Random(seed)
    texts = ["".join(chance.choices(MORE_FRAGMENTS, k=chance.randint(1, 12))) for _ in range(200)]
    wrong, served = differences(data, texts)
    assert not wrong and served


@pytest.mark.slow
@pytest.mark.parametrize("steps", [name for name in BYTE_LEVEL_STEPS if name not in ("prefix", "digit-runs")])
def test_every_character_is_cut_as_the_library_cuts_it(steps):
    """Each neighbour merges with any byte, so the ids show whether a pre-token ends between them."""
    neighbours = in_byte_alphabet(b"aA1. ")
    merges = [pair for each, byte in product(neighbours, BYTE_ALPHABET[128:]) for pair in [(each, byte), (byte, each)]]
    model = bpe([*BYTE_ALPHABET, *map("".join, merges)], merges)
    data = tokenizer_file(model, pre_tokenizer=in_turn(BYTE_LEVEL_STEPS[steps]))
    texts = [f"a{char}1{char}.{char} {char}Aa'{char}" for char in assigned_characters()]
    wrong, served = differences(data, texts)
    assert not wrong and served > 100_000


@pytest.mark.slow
@pytest.mark.parametrize(
    "data",
    [
        tokenizer_file(bpe(BYTE_ALPHABET), normalizer=NFC, pre_tokenizer=byte_level()),
        tokenizer_file(bpe([*FALLBACK_PIECES, "▁"], byte_fallback=True), **SENTENCEPIECE_STAGES[0]),
    ],
    ids=["NFC", "SentencePiece"],
)
def test_every_character_is_normalized_as_the_library_does_it(data):
    wrong, served = differences(
        data, [f"{char}\u0307a\u0301{char}\u0323{char}{char}" for char in assigned_characters()]
    )
    assert not wrong and served > 100_000


def assigned_characters():
    return regex.findall(r"[^\p{Cn}\p{Co}\p{Cs}]", "".join(map(chr, range(sys.maxunicode + 1))))


def by_either(backend, texts):
    return [row for group in map_encoded(backend, Chunks.of(texts), lambda *each: rows(*each[2])) for row in group]


def test_real_tokenizers(real_file):
    backend = Backend(read(real_file.read_bytes()))
    if second_engine.second_engine(backend, ENOUGH) is None:
        assert second_engine.scope_of(backend) is None
        return
    chance, tokens = random.Random(0), [token.content for token in backend.added.values()][:5]
    texts = ["".join(chance.choices([*MORE_FRAGMENTS, *tokens, " the", "ing"], k=20)) for _ in range(2000)]
    expected = reference(real_file).encode_batch_fast(texts, add_special_tokens=False)
    assert by_either(backend, texts) == [each.ids for each in expected]
    assert second_engine.second_engine(backend, 0)


@pytest.mark.hub
@pytest.mark.parametrize(("name", "is_served"), [("gpt2", True), ("roberta", True), ("smollm2", True), ("t5", False)])
def test_which_well_known_tokenizers_it_serves(name, is_served):
    backend = Backend(read(hub_path(name).read_bytes()))
    assert second_engine.second_engine(backend, ENOUGH - 1) is None
    assert bool(second_engine.second_engine(backend, ENOUGH)) == is_served


def test_a_huge_id_or_an_untested_regex_is_outside_its_scope():
    model, steps = bpe(BYTE_ALPHABET), [split_step(patterns.GPT4), byte_level(use_regex=False)]
    huge = model | {"vocab": model["vocab"] | {"far": 4_000_000_000}}
    for data in tokenizer_file(huge, pre_tokenizer=byte_level()), tokenizer_file(model, pre_tokenizer=in_turn(steps)):
        assert second_engine.scope_of(Backend(read(data))) is None


class PanicException(BaseException):
    pass


@pytest.mark.parametrize("fault", ["absent", "panics", "wrong at once", "wrong on this corpus"])
def test_it_gives_way_to_the_library(fault, monkeypatch):
    real = second_engine._encode

    def faulty(engine, utf8, edges):
        if fault == "panics":
            raise PanicException
        ids, lengths = real(engine, utf8, edges)
        return ids + (fault == "wrong at once" or b"zebra" in utf8.tobytes()), lengths

    if fault == "absent":
        monkeypatch.setitem(sys.modules, "gigatoken.gigatoken_rs", None)
    else:
        monkeypatch.setattr(second_engine, "_encode", faulty)
    monkeypatch.setattr(second_engine, "WORTH_LOADING_BYTES", 0)
    path, texts = bundled_path("demo-bpe"), [f"zebra number {number}" for number in range(500)]
    backend = Backend(read(path.read_bytes()))
    assert bool(second_engine.second_engine(backend, 0)) == (fault == "wrong on this corpus")
    assert by_either(backend, texts) == [reference(path).encode(text).ids for text in texts]
    assert second_engine.second_engine(backend, 0) is None


@pytest.mark.slow
@pytest.mark.parametrize("stages", SENTENCEPIECE_STAGES[::3])
def test_count_and_measure_agree_with_the_library_on_a_corpus_large_enough_for_it(stages):
    merges = [("▁", "a"), ("a", "b"), ("▁", "▁"), ("▁a", "b"), (".", "\n")]
    model = bpe(["<unk>", *FALLBACK_PIECES, *"ab▁.\n", *map("".join, merges)], merges, byte_fallback=True)
    data = tokenizer_file(model, added_tokens=[added("<s>", rstrip=True)], **stages)
    words = random.Random(0).choices([*MORE_FRAGMENTS[:-20], *map(str, range(60))], k=2_500_000)
    texts = ["".join(words[:2_200_000]), *map("".join, batched(words[2_200_000:], 50, strict=False)), " x<s> y"]
    expected = [len(each) for each in reference(data).encode_batch_fast(texts)]
    counted = explorer.count(data, texts)
    assert counted.rows.tokens.tolist() == expected and counted.uses.uses.sum() == sum(expected)
    assert counted.rows.findings.iloc[-1] == "special-in-text"
    assert explorer.measure([data], texts).rows()[0]["tokens"] == sum(expected)
