"""The translation of format 2.0, without the library that writes it. test_format2_parity.py uses that."""

import pytest

from explorer.tokenizer.formats.regex_dialect import may_match_nothing_at_start, to_oniguruma
from explorer.tokenizer.formats.registry import read
from tests.tokenizer.formats.random_format2 import GPT2_WORDS
from tests.tokenizer.formats.samples import MERGES, VOCAB, bpe, file, library, refusal
from tests.tokenizer_files import added

BYTE_LEVEL = bpe(vocab={piece: i for piece, i in VOCAB.items() if not piece.isspace()}, merges=MERGES, byte_level=True)
AT_MARKS = {"type": "Split", "pattern": {"String": "▁"}, "behavior": "MergedWithNext"}


def metaspace(prepend="always", whitespace_match="only_space"):
    return {"type": "Metaspace", "replacement": "▁", "prepend": prepend, "whitespace_match": whitespace_match}


def split(regex):
    return {"type": "Split", "pattern": {"Regex": {"pattern": regex, "syntax": "fancy_regex"}}}


def translated(**parts):
    return read(file(**{"version": "2.0", "model": bpe(vocab=VOCAB, merges=MERGES), **parts}))


def types(spec):
    return [step.type for step in spec.pre_tokenizers]


def test_the_new_keys_are_not_extra():
    spec = read(file(version="2.0", piece_normalizer=None, role_to_token={"eos": "a"}, note=1))
    assert (spec.origin.format_version, spec.origin.extra_keys) == ("2.0", ("note",))


def test_byte_level_is_put_together_again():
    spec = translated(model=BYTE_LEVEL, pre_tokenizer=split(GPT2_WORDS), piece_normalizer={"type": "PrefixSpace"})
    assert types(spec) == ["ByteLevel"]
    tokenizer = library(spec)
    assert tokenizer.encode("a,a").tokens == ["Ġa", ",", "a"]
    assert tokenizer.decode(tokenizer.encode("é").ids) == " é"


def test_a_prefix_space_goes_before_the_first_word_only():
    spec = translated(model=BYTE_LEVEL, pre_tokenizer=split(","), piece_normalizer={"type": "PrefixSpace"})
    assert library(spec).encode("a,a").tokens == ["Ġa", ",", "a"]


@pytest.mark.parametrize(
    ("piece_normalizer", "pre_tokenizer", "expected_types", "tokens"),
    [
        (metaspace(), AT_MARKS, ["Metaspace"], "▁ b ▁ ▁a"),
        (metaspace("never"), None, ["Metaspace"], "b▁ ▁a"),
        (metaspace(whitespace_match="any_unicode"), AT_MARKS, ["WhitespaceSplit", "Metaspace"], "▁ b ▁a"),
        (metaspace("never", "any_unicode"), AT_MARKS, ["Metaspace"], "b ▁a"),
    ],
)
def test_metaspace_is_put_together_again(piece_normalizer, pre_tokenizer, expected_types, tokens):
    spec = translated(piece_normalizer=piece_normalizer, pre_tokenizer=pre_tokenizer)
    assert types(spec) == expected_types
    assert library(spec).encode("b  a").tokens == tokens.split()


def test_template_ids_get_their_tokens():
    single = [{"ids": [3, 4]}, {"seq": "A"}, {"ids": [99], "type_id": 1}]
    template = {"type": "TemplateProcessing", "single": single, "pair": [{"seq": "A"}, {"seq": "B"}]}
    encoding = library(translated(model=bpe(), added_tokens=[added("<s>", 4)], post_processor=template)).encode("c")
    assert (encoding.ids, encoding.type_ids) == ([3, 4, 2, 99], [0, 0, 0, 1])
    assert encoding.tokens[:2] == ["ab", "<s>"]


def test_wordpiece_may_have_no_length_limit():
    model = {"type": "WordPiece", "vocab": {"?": 0, "a": 1}, "unk_token": "?", "continuing_subword_prefix": ""}
    assert library(translated(model=model | {"max_input_chars_per_word": None})).encode("a" * 150).ids == [1] * 150


def test_a_stride_that_1_x_ignores_does_not_crash_the_library():
    spec = translated(truncation={"max_length": 2, "stride": 2, "strategy": "LongestFirst"})
    assert library(spec).encode("cccc").tokens == ["c", "c"]


def test_steps_that_do_nothing_in_1_x_are_dropped():
    steps = [{"type": "Prepend", "prepend": ""}, {"type": "Replace", "pattern": {"String": ""}, "content": "a"}]
    spec = translated(
        normalizer={"type": "Sequence", "normalizers": steps}, pre_tokenizer={"type": "FixedLength", "length": 0}
    )
    assert spec.before_model == ()


@pytest.mark.parametrize(
    ("fancy", "oniguruma"),
    [
        (GPT2_WORDS, GPT2_WORDS),
        (r"^a$|[$^]", r"\Aa\z|[$^]"),
        (r"a\p{N}{1,3}+", r"a(?>\p{N}{1,3})"),
        (r"(a|[b)]){2}+", r"(?>(a|[b)]){2})"),
        (r"(?s)a.(?-s:.)", r"a[\s\S](?:.)"),
        (r"(?P<x>\pL)\xE9[[:digit:]]", r"(\p{L})\x{E9}[[0-9]]"),
        (r"(?i:'s|ss)", r"(?i:'s|s[sS])"),
    ],
)
def test_a_regex_changes_dialect(fancy, oniguruma):
    assert to_oniguruma(fancy, "fancy_regex") == oniguruma


def test_empty_matches_at_the_start_are_foreseen():
    assert all(map(may_match_nothing_at_start, ["", "a*", "a|", r"\b", "(?=a)", "(a?)+[*]{0,2}"]))
    assert not any(map(may_match_nothing_at_start, ["a+", " {2,}", "(?<=a)(?=b)", "^a*b", "[|*]", "a+?"]))


UNTRANSLATABLE = [
    ('piece normalizer "Stem"', {"piece_normalizer": {"type": "Stem"}}),
    ('pre_tokenizer "Syllables"', {"pre_tokenizer": {"type": "Syllables"}}),
    (r'"\K" in the regex of its pre_tokenizer', {"pre_tokenizer": split(r"a\Kb")}),
    ('"--"', {"pre_tokenizer": split(r"[a-z--b]")}),
    ('"(?x)"', {"pre_tokenizer": split(r"(?x) a")}),
    ("(?i) with", {"pre_tokenizer": split(r"(?i)\p{Lu}")}),
    ("can match no characters", {"normalizer": split("a*") | {"type": "Replace", "content": "b"}}),
    (
        'prepend "first" together with a Nmt',
        {"piece_normalizer": metaspace("first"), "normalizer": {"type": "Nmt"}, "added_tokens": [added("<s>")]},
    ),
    (
        "any_unicode",
        {"piece_normalizer": metaspace("never", "any_unicode"), "added_tokens": [added("a b", normalized=True)]},
    ),
    ("single_word", {"added_tokens": [added("ab", single_word=True), added("b")]}),
    ("rstrip", {"added_tokens": [added("<s>", rstrip=True), added("  ")]}),
    ("byte alphabet", {"model": BYTE_LEVEL | {"ignore_merges": True}}),
]


@pytest.mark.parametrize(("name", "parts"), UNTRANSLATABLE, ids=[name for name, _ in UNTRANSLATABLE])
def test_what_has_no_exact_translation_is_refused_by_name(name, parts):
    message = refusal(file(version="2.0", **parts))
    assert name in message and "format 2.0" in message
