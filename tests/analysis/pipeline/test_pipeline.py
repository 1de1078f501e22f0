"""Each stage's output is the library's, and each component has its sentence."""

from typing import get_args

import msgspec
import pytest
from hypothesis import given, settings

import explorer
from explorer.analysis.pipeline.result import follow
from explorer.analysis.pipeline.worker import sentences
from explorer.analysis.pipeline.worker.before_model import stages_before_model
from explorer.tokenizer.backend import Backend, pre_tokens
from explorer.tokenizer.formats.format1 import STAGES
from explorer.tokenizer.formats.registry import read
from tests.analysis.trace.samples import plain
from tests.generated import texts, tokenizer_files
from tests.tokenizer_files import added, bpe, library_ids, reference, tokenizer_file

EVERY_SETTING = {
    **dict.fromkeys(["clean_text", "handle_chinese_chars", "lowercase", "strip_left", "strip_right"], True),
    **dict.fromkeys(["add_prefix_space", "trim_offsets", "invert", "individual_digits", "cleanup"], True),
    **dict.fromkeys(["content", "prepend", "replacement", "delimiter", "prefix", "suffix", "pad_token"], "{"),
    **{"pattern": {"Regex": "a{2}"}, "behavior": "Removed", "word_delimiter_token": "|", "start": 1, "stop": 0},
    **{"sep": ["}", 1], "cls": ["{", 0], "precompiled_charsmap": "AAAAAA==", "pair": [], "special_tokens": {}},
    "single": [{"SpecialToken": {"id": "{", "type_id": 0}}, {"Sequence": {"id": "A", "type_id": 0}}],
}
DESCRIBERS = {
    "normalizer": sentences.of_normalizer,
    "pre_tokenizer": sentences.of_pre_tokenizer,
    "post_processor": sentences.of_post_processor,
    "decoder": sentences.of_decoder,
}


def stage_named(result, name):
    return [stage for stage in result.stages if stage.name == name][-1]


@pytest.mark.parametrize(
    ("stage", "kind"), [(stage, kind) for stage in STAGES for kind in get_args(STAGES[stage].types)]
)
def test_every_component_has_a_sentence(stage, kind):
    given_settings = {key: value for key, value in EVERY_SETTING.items() if key in kind.__struct_fields__}
    sentence = str(DESCRIBERS[stage](msgspec.convert(given_settings, kind)))
    assert sentence[0].isupper() and sentence.endswith(".")
    assert ("a{2}" in sentence) == ("pattern" in given_settings)
    assert ("`{`" in sentence) == ("'{'" in repr(given_settings))


def test_real_tokenizers(real_file):
    text = "Héllo  WORLD, it's 12½ o'clock ﬁ 中文\n"
    result, library = explorer.pipeline(real_file, text), reference(real_file)
    names = list(dict.fromkeys(stage.name for stage in result.stages if stage.name not in ("truncation", "padding")))
    assert [name for name in names if name != "added tokens"] == [
        "normalizer",
        "pre-tokenizer",
        "model",
        "template",
        "decoder",
    ]
    ids = [item.id for item in stage_named(result, "model").output]
    assert library_ids(library, text, add_special_tokens=False) in (ids, None)
    framed = stage_named(result, "template").output or stage_named(result, "model").output
    assert library_ids(library, text) in ([item.id for item in framed], None)
    decoder = result.stages[-1]
    assert decoder.problem is None and decoder.output[0].text == library.decode(ids, skip_special_tokens=False)
    assert "\ufffd" not in result._repr_html_()


@settings(max_examples=150)
@given(tokenizer_files(), texts)
def test_stages_lead_from_the_text_to_the_models_words(file, text):
    backend = Backend(read(file))
    so_far = [text] if text else []
    for stage in stages_before_model(backend, text, plain_specials=False):
        if stage.output is None:
            continue
        if stage.name == "normalizer":
            assert "".join(item.text if item.was is None else item.was for item in stage.output) == "".join(so_far)
            assert stage.changed or all(item.was is None for item in stage.output)
        so_far = [item.text for item in stage.output]
        if stage.name == "normalizer" and not backend.added:
            normalized = "".join(so_far)
    assert "".join(so_far) == "".join(word.text for word in pre_tokens(backend, text))
    if backend.spec.normalizers and not backend.added:
        assert normalized == backend.normalize(text)


def test_changes_are_marked_character_by_character():
    changes = stage_named(explorer.pipeline("demo-wordpiece", "Café 中"), "normalizer").output
    assert [(item.was, item.text) for item in changes if item.was is not None] == [
        ("C", "c"),
        ("é", "e"),
        ("", " "),
        ("", " "),
    ]


def test_added_tokens_are_matched_before_or_after_normalizing():
    tokens = [added("<S>"), added("ab", normalized=True)]
    file = tokenizer_file(bpe(["c"]), added_tokens=tokens, normalizer={"type": "Lowercase"})
    stages = explorer.pipeline(file, "<S>ABc").stages
    found = [(stage.name, [item.text for item in stage.output if item.kind == "added"]) for stage in stages[:3]]
    assert found == [("added tokens", ["<S>"]), ("normalizer", ["<S>"]), ("added tokens", ["<S>", "ab"])]


def test_absent_stages_say_so():
    result = explorer.pipeline(tokenizer_file(bpe(["a"])), "aa")
    assert result.table.component.isna().tolist() == [True, True, True, False, True, True]
    for name in ("added tokens", "normalizer", "pre-tokenizer", "post-processor", "decoder"):
        assert f"This file has no {name}" in plain(result._repr_html_())


def test_padding_and_lost_characters_are_explained():
    shown = plain(explorer.pipeline("protein", "MKXV")._repr_html_())
    assert "multiple of 16" in shown and "The real tokenizer would fail on this text" in shown


def test_a_failing_decoder_or_template_spoils_only_its_own_stage():
    template = {"type": "TemplateProcessing", "single": EVERY_SETTING["single"], "pair": [], "special_tokens": {}}
    decoder = {"type": "Strip", "content": "a", "start": 0, "stop": 5}
    result = explorer.pipeline(tokenizer_file(bpe(["a"]), decoder=decoder, post_processor=template), "a")
    assert [stage.name for stage in result.stages if stage.problem] == ["template", "decoder"]
    assert [item.id for item in stage_named(result, "model").output] == [0]


def test_settings_and_text_stay_text():
    markup = "<img/src=x>{0}"
    stages = {"normalizer": {"type": "Prepend", "prepend": markup}, "added_tokens": [added(markup + "!")]}
    html = explorer.pipeline(tokenizer_file(bpe(dict.fromkeys(markup)), **stages), f"{markup}!{markup}")._repr_html_()
    assert "<img" not in html and f"Puts {markup} at the start" in plain(html)


def test_an_added_token_is_named_as_it_is_looked_for():
    token = added("Zorvik", normalized=True, special=False)
    data = tokenizer_file(bpe("▁a"), normalizer={"type": "Prepend", "prepend": "▁"}, added_tokens=[token])
    (sentence,) = explorer.pipeline(data, "a").table.query("stage == 'added tokens'").does
    assert "for `▁Zorvik`" in sentence and "`Zorvik`, normalized" in sentence


def test_the_verdict_is_on_the_whole_text_when_only_its_start_is_shown():
    result = follow(explorer.segment("char-english", "ab " * 1000 + "é", add_special_tokens=False), 30)
    assert not result.round_trip.exact and "1 character lost" in result._repr_html_()
    assert next(len(stage.output) for stage in result.stages if stage.name == "model") == 30
