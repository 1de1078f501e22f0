"""Each defect is found, and sound tokenizers are left in peace."""

import re

import pytest
import tokenizers

import explorer
from explorer.analysis.health.finding import TITLES
from explorer.paths import ROOT
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, NEVER_IN_UTF8
from tests.analysis.chat.cases import CHAT_CODES
from tests.analysis.health.cases import (
    DEFECTS,
    FOUR_DEFECTS,
    PIECES,
    byte_bpe,
    check,
    codes,
    replace,
    truncation,
    unigram,
    wordpiece,
)
from tests.model_files import MODEL_CASES
from tests.tokenizer_files import EXTRA, added, bpe, hub_path, reference, tokenizer_file


@pytest.mark.parametrize(("code", "severity", "data", "pieces"), DEFECTS, ids=[case[0] for case in DEFECTS])
def test_a_planted_defect_is_found(code, severity, data, pieces):
    (finding,) = [each for each in check(data).findings if each.code == code]
    assert finding.severity == severity
    assert finding.message.endswith(".") and finding.remedy.endswith(".")
    if pieces is not None:
        tokens = explorer.vocabulary(data).tokens
        assert sorted(tokens.piece[tokens.id.isin(finding.token_ids)]) == sorted(pieces)


def test_every_code_is_tested_and_documented():
    documented = re.findall(r"^\| `([\w.-]+)` \|", (ROOT / "docs" / "checks.md").read_text("utf-8"), re.MULTILINE)
    elsewhere = {"control-tokens", "missing-pair-template"}  # in test_sentencepiece.py and test_model.py
    assert {case[0] for case in [*DEFECTS, *MODEL_CASES]} | elsewhere | CHAT_CODES == set(TITLES) == set(documented)


def test_four_defects_in_one_file_are_all_found_and_nothing_else():
    health = check(FOUR_DEFECTS)
    assert codes(health, "error") == {"missing-bytes", "template-id"}
    assert codes(health, "warning") == {"saved-truncation", "unreachable-no-merge"}
    assert "95 of the 256" in health.findings[0].message
    assert list(health.table.code) == [each.code for each in health.findings]


def _fallback_bpe():
    decoders = [replace("▁", " "), {"type": "ByteFallback"}, {"type": "Fuse"}]
    # A tab has a piece of its own, so it needs no byte token.
    model = bpe(["▁", "a", "\t", *(piece for piece in FALLBACK_PIECES if piece != "<0x09>")], byte_fallback=True)
    return tokenizer_file(model, normalizer=replace(" ", "▁"), decoder={"type": "Sequence", "decoders": decoders})


_SOUND = {
    "byte-level": byte_bpe(),
    "without impossible bytes": byte_bpe([p for p in PIECES if p not in [BYTE_ALPHABET[b] for b in NEVER_IN_UTF8]]),
    "whole-word lookup": byte_bpe([*PIECES, "Ġword"], model={"ignore_merges": True}),
    "byte fallback": _fallback_bpe(),
    "unigram": unigram(),
    "wordpiece": wordpiece(),
    **{name: name for name in ("demo-bpe", "demo-wordpiece", "demo-unigram", "char-arithmetic", "wordlevel-code")},
}


@pytest.mark.parametrize("name", _SOUND)
def test_a_sound_tokenizer_has_only_notes(name):
    health = check(_SOUND[name])
    assert not codes(health, "error", "warning")
    assert not any(code.startswith("unreachable") for code in codes(health))


@pytest.mark.hub
@pytest.mark.parametrize("name", ["gpt2", "bert", "t5", "xlmr", "roberta"])
def test_well_known_tokenizers_have_only_notes(name):
    health = check(hub_path(name))
    assert not codes(health, "error", "warning")
    if name == "gpt2":  # Land and Bartolo 2024
        assert [(each.code, len(each.token_ids)) for each in health.findings] == [
            ("partial-utf8", 216),
            ("splits-at-marks", 0),
        ]
    if name == "bert":
        vocab = reference(hub_path(name)).get_vocab()
        assert not any(vocab["##ing"] in each.token_ids for each in health.findings)


def test_llama_2_has_no_finding():
    path = next(EXTRA.rglob("llama2.json"), None) if EXTRA else None
    if path is None:
        pytest.skip("llama2.json is not under EXPLORER_TEST_TOKENIZERS")
    assert check(path).findings == []


def test_a_protein_tokenizer_is_judged_on_proteins():
    health = check("protein")
    assert codes(health) == {"unknown-not-in-vocabulary", "saved-padding", "special-in-ordinary-text", "refused-by-1.x"}
    assert all(each.example.isascii() for each in health.findings if each.example)
    assert health.round_trips == {}


_LOSSES = ("missing-bytes", "missing-byte-tokens", "no-unknown-token", "unknown-not-in-vocabulary")


@pytest.mark.parametrize(
    ("code", "data"),
    [(c[0], c[2]) for c in DEFECTS if c[0] in _LOSSES and c[1] != "note"],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_example_of_a_loss_shows_the_loss(code, data):
    (finding,) = [each for each in check(data).findings if each.code == code]
    segmentation = explorer.segment(data, finding.example)
    assert segmentation.lost or segmentation.unknown


@pytest.mark.parametrize(("stride", "panics"), [(6, False), (7, True)])
def test_the_stride_is_an_error_exactly_when_the_library_panics(stride, panics):
    data = byte_bpe(truncation=truncation(8, stride))
    assert ("truncation-stride" in codes(check(data), "error")) == panics
    try:
        tokenizers.Tokenizer.from_buffer(data).encode("x" * 20)
    except BaseException as error:
        assert panics and "stride" in str(error)
    else:
        assert not panics


def test_a_tokenizer_that_exhausts_its_worker_still_gets_the_other_findings():
    growing = {"type": "Sequence", "normalizers": [replace("t", "t" * 100)] * 6}
    health = check(byte_bpe(normalizer=growing, model={"dropout": 0.5}))
    assert {"cannot-encode", "dropout"} <= codes(health)
    assert "Replace normalizer" in health.findings[0].message
    assert check("demo-bpe").ok


@pytest.mark.slow
def test_a_decoder_that_exhausts_its_worker_is_a_finding():
    health = check(byte_bpe(decoder={"type": "Sequence", "decoders": [replace("t", "t" * 100)] * 6}))
    assert codes(health, "error", "warning") == {"cannot-decode"}


def test_findings_display_as_text():
    html = check(byte_bpe(added_tokens=[added("<img src=x>", 999)]))._repr_html_()
    assert "&lt;img" in html and "<img" not in html and "<button" not in html
