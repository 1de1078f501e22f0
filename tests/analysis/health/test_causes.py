"""A finding names the true cause, a verdict claims only what was checked, and a repair is offered only if it works."""

import json

import pytest
import tokenizers

import explorer
from explorer.paths import FIXTURES
from explorer.views.health import verdict
from tests.analysis.health.cases import BYTE_LEVEL, METASPACE, PIECES, byte_bpe, check, codes, unigram, wordpiece
from tests.tokenizer_files import EXTRA, added, bpe, bundled_path, hub_path, reference, tokenizer_file

TEXT = (FIXTURES / "corpora" / "prose.txt").read_text("utf-8").split("\n")[0]
NEPALI = "नेपाल एक सुन्दर देश हो र यहाँ धेरै हिमाल छन् ० १ २ ३ ४ ५"


def finding(health, code):
    (found,) = [each for each in health.findings if each.code == code]
    return found


def with_pipeline(data, pre_tokenizer):
    return json.dumps(json.loads(data) | {"pre_tokenizer": pre_tokenizer, "decoder": pre_tokenizer}).encode()


def assert_restored(original, pre_tokenizer):
    health = check(with_pipeline(original, pre_tokenizer))
    assert codes(health, "error") == {"pipeline-mismatch"} and health.unchecked
    copy, library = reference(health.repair().data), reference(original)
    assert copy.get_vocab() == library.get_vocab()
    assert copy.encode(TEXT).ids == library.encode(TEXT).ids
    assert copy.decode(copy.encode(TEXT).ids) == library.decode(library.encode(TEXT).ids)
    assert check(health.repair().data).ok


@pytest.mark.parametrize(
    ("name", "pre_tokenizer"),
    [("demo-bpe", METASPACE), ("demo-bpe", None), ("demo-unigram", BYTE_LEVEL), ("demo-unigram", None)],
)
def test_a_wrong_pipeline_is_named_and_restored(name, pre_tokenizer):
    assert_restored(bundled_path(name).read_bytes(), pre_tokenizer)


@pytest.mark.parametrize("pre_tokenizer", [BYTE_LEVEL, METASPACE])
def test_plain_characters_under_a_pipeline_that_respells_spaces(pre_tokenizer):
    assert_restored(
        explorer.train(TEXT, 120, alphabet="characters", pre_tokenizer="gpt2").tokenizer.data, pre_tokenizer
    )


@pytest.mark.hub
@pytest.mark.parametrize("name", ["gpt2", "smollm2"])
def test_a_real_byte_level_model_saved_with_metaspace(name):
    assert_restored(hub_path(name).read_bytes(), METASPACE | {"prepend_scheme": "first", "split": False})


def test_no_repair_is_offered_if_spaces_would_still_be_lost():
    health = check(tokenizer_file(bpe("мирдом"), pre_tokenizer=BYTE_LEVEL))
    assert finding(health, "pipeline-mismatch").fix is None


def test_a_letter_that_looks_like_a_byte_level_space_is_no_mismatch():
    assert "pipeline-mismatch" not in codes(check(wordpiece(["Ġ", "Ġunju", "Ġimgħa", "ġ", "ż", "żmien"])))


def test_the_reported_cases():
    if not (EXTRA and (folder := EXTRA / "reported").exists()):
        pytest.skip("there is no folder of reported cases under EXPLORER_TEST_TOKENIZERS")
    cases = {case["name"]: case for case in map(json.loads, (folder / "CASES.jsonl").read_text("utf-8").splitlines())}
    for name, path, ids in [
        ("v5-llama-class", "v5-llama-class/resaved-by-v5.json", "ids"),
        ("rstrip", "rstrip", "ids_without_rstrip"),
    ]:
        copy = check(folder / path).repair().tokenizer
        assert explorer.segment(copy, cases[name]["text"]).ids == cases[name]["right"][ids]
    assert "splits-at-marks" in codes(check(folder / "marks/letters-only.json"), "warning")
    assert "splits-at-marks" not in codes(check(folder / "marks/with-marks.json"))
    assert "▁Zorvik" in finding(check(folder / "added-eats-space.json"), "added-token-not-matched").message


def test_the_added_token_that_cuts_words_is_named():
    tokens = [added("zz", 57, special=False), added("ng", 58, special=False)]
    found = finding(check(wordpiece(added_tokens=tokens)), "unreachable-added-token")
    assert '"ng"' in found.message and '"ng"' in found.remedy and "zz" not in found.message


def test_stripping_is_no_finding_where_the_pipeline_drops_whitespace_anyway():
    assert "added-token-strips" not in codes(check(wordpiece(added_tokens=[added("<x>", 57, rstrip=True)])))


def test_a_tokenizer_is_tried_in_its_own_script():
    health = check(explorer.train(NEPALI, 70, alphabet="characters").tokenizer)
    assert "६ ७ ८ ९" in finding(health, "missing-digits").message
    assert health.round_trips["plain"] and not health.round_trips["symbols"]


@pytest.mark.parametrize("source", ["char-arithmetic", "wordlevel-code", byte_bpe(decoder=None)])
def test_what_was_not_checked_is_said(source):
    health = check(source)
    html = health._repr_html_()
    assert "Not checked: round trips" in html and "Checked: " not in html and "healthy" not in verdict(health)


def test_a_tokenizer_that_passed_every_check_is_healthy():
    health = check("demo-bpe")
    assert not health.unchecked and "is healthy" in verdict(health)


def test_an_alphabet_of_added_tokens_is_not_empty():
    library = tokenizers.Tokenizer(tokenizers.models.BPE())
    library.add_tokens(list("ACGT"))
    assert "empty-vocabulary" not in codes(check(library.to_str().encode()))
    assert "empty-vocabulary" in codes(check(tokenizer_file(bpe([]), added_tokens=[added("<pad>")])))


@pytest.mark.parametrize("data", [byte_bpe([*PIECES, ""]), unigram([["", -3.0]]), wordpiece([""])])
def test_an_empty_piece_is_not_called_too_long(data):
    found = finding(check(data), "unreachable-too-long")
    assert "max_input_chars_per_word" not in found.message + found.remedy


def test_no_token_is_appended_while_ids_collide():
    model = bpe("ab") | {"vocab": {"a": 0, "b": 2}}
    health = check(tokenizer_file(model, added_tokens=[added("<x>", 2)]))
    assert "colliding-ids" in codes(health) and finding(health, "no-unknown-token").fix is None
