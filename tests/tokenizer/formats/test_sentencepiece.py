"""SentencePiece models, against `sentencepiece`."""

import pytest
from sentencepiece import SentencePieceProcessor

import explorer
from tests.model_files import extra_file, generated_texts, llama_like_model, mismatches, sentencepiece_model, udhr_lines
from tests.outcomes import refused_with

SYMBOLS = "<sep>,(),the,ing,.,ﬁ"
SETTINGS = [
    {},
    {"byte_fallback": True},
    {"normalization_rule_name": "identity"},
    {"normalization_rule_name": "nmt_nfkc_cf"},
    {"remove_extra_whitespaces": False, "normalization_rule_name": "identity", "allow_whitespace_only_pieces": True},
    {"add_dummy_prefix": False},
    {"split_by_whitespace": False},
    {"treat_whitespace_as_suffix": True},
    {"user_defined_symbols": SYMBOLS, "normalization_rule_name": "identity"},
    {
        "user_defined_symbols": f"{SYMBOLS},▁▁,\n",
        "normalization_rule_name": "identity",
        "add_dummy_prefix": False,
        "remove_extra_whitespaces": False,
    },
    {"control_symbols": "<sep>", "pad_id": 3},
]


def says_so(tokenizer, text):
    return any(
        each.library == "sentencepiece" and each.ids is not None for each in explorer.segment(tokenizer, text).caveats
    )


@pytest.mark.parametrize("settings", SETTINGS, ids=lambda settings: "-".join(settings) or "plain")
@pytest.mark.parametrize("model_type", ["bpe", "unigram"])
def test_generated_texts_get_sentencepieces_ids(model_type, settings):
    data, texts = sentencepiece_model(model_type=model_type, **settings), generated_texts()
    tokenizer, native = explorer.load(data), SentencePieceProcessor(model_proto=data)
    for text in mismatches(tokenizer, texts, native.encode(texts)):
        # Between two orders of the same pieces, SentencePiece's rounding decides.
        assert model_type == "unigram" and says_so(tokenizer, text)
        assert sorted(explorer.segment(tokenizer, text).ids) == sorted(native.encode(text))


def test_a_character_model_loads_and_a_word_model_is_refused_by_name():
    data, texts = sentencepiece_model(model_type="char"), generated_texts()
    assert mismatches(explorer.load(data), texts, SentencePieceProcessor(model_proto=data).encode(texts)) == []
    with refused_with('the type "word"'):
        explorer.load(sentencepiece_model(model_type="word"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "inexact_lines"),
    [("public/llama2.model", 0), ("other-formats/mistral-v03.model", 0), ("other-formats/xlnet.model", 1)],
)
def test_real_models_on_the_udhr_and_on_generated_texts(name, inexact_lines):
    tokenizer, native = explorer.load(extra_file(name)), SentencePieceProcessor(model_file=str(extra_file(name)))
    inexact = mismatches(tokenizer, udhr_lines(), native.encode(udhr_lines()))
    assert len(inexact) == inexact_lines and all(says_so(tokenizer, line) for line in inexact)
    texts = generated_texts(5000)
    assert mismatches(tokenizer, texts, native.encode(texts)) == []


def test_where_no_translation_is_exact_the_text_at_hand_says_so():
    """The library's Precompiled normalizer composes no Hangul, and SentencePiece's does."""
    data = sentencepiece_model(byte_fallback=True)
    tokenizer, text = explorer.load(data), "a \u1112\u1161\u11ab b"
    [caveat] = explorer.segment(tokenizer, text).caveats
    assert caveat.ids == SentencePieceProcessor(model_proto=data).encode(text)
    assert "sentencepiece gives this text other ids" in caveat.message and "at the normalizer" in caveat.message
    assert explorer.segment(tokenizer, "a 한 b").caveats == []


@pytest.mark.parametrize(
    "data", [llama_like_model(), sentencepiece_model(), llama_like_model(remove_extra_whitespaces=True)], ids=range(3)
)
def test_typing_and_counting_by_safe_cuts_give_the_ids_of_the_whole_text(data):
    tokenizer, native = explorer.load(data), SentencePieceProcessor(model_proto=data)
    assert " " in tokenizer.outline.cuts.separators
    texts, shown = generated_texts(150), explorer.segment(tokenizer, "")
    for text in texts:
        shown = shown.edited(shown.text[-25:] + text[:6] if len(shown.text) > 60 else shown.text + text)
        assert shown.ids == explorer.segment(tokenizer, shown.text).ids
    assert explorer.measure(tokenizer, explorer.Texts(texts)).rows()[0]["tokens"] == sum(map(len, native.encode(texts)))


def test_the_stepper_replays_the_rebuilt_merges():
    trace = explorer.trace(llama_like_model(), "the other weather")
    assert trace.agrees and len(trace.words[0].steps) > 5


def test_control_tokens_are_special_but_no_text_gives_them():
    tokenizer = explorer.load(llama_like_model())
    assert tokenizer.outline.special_tokens == {0: "<unk>", 1: "<s>", 2: "</s>"}
    assert 1 not in explorer.segment(tokenizer, "<s>").ids
    assert list(explorer.vocabulary(tokenizer).tokens.kind[:3]) == ["special"] * 3
    health = explorer.check(tokenizer)
    assert health.counts["error"] == health.counts["warning"] == 0
    assert explorer.segment(health.repair(["control-tokens"]).tokenizer, "<s>").ids == [1]


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:3000], lambda data: data[: len(data) // 2 + 1], lambda data: data.replace(b"\n", b"\r\n")],
)
def test_a_cut_or_converted_file_is_named(damage):
    with refused_with("cut off, or was changed"):
        explorer.load(damage(llama_like_model()))
