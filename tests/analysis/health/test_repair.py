"""A repaired copy loads in the library, keeps every id, and no longer has what was repaired."""

import json

import pytest
import tokenizers
from hypothesis import given, settings

import explorer
from explorer.tokenizer.pieces import BYTE_ALPHABET
from tests.analysis.health.cases import DEFECTS, FOUR_DEFECTS, MERGES, byte_bpe, check, codes, unigram
from tests.generated import tokenizer_files
from tests.tokenizer_files import added, bundled_path, reference

_COVERAGE = ("missing-bytes", "missing-byte-tokens", "no-unknown-token", "unknown-not-in-vocabulary")


def assert_mends(health):
    repair = health.repair()
    tokens = explorer.vocabulary(health.tokenizer).tokens.drop_duplicates("piece", keep="last")
    library = tokenizers.Tokenizer.from_buffer(repair.data)
    assert [library.token_to_id(piece) for piece in tokens.piece] == list(tokens.id)
    after = explorer.check(repair.tokenizer)
    assert not [each for each in after.findings if each.fix and each.code in codes(health)]
    # Lost characters cannot be judged until the pipeline fits.
    unjudged = set(_COVERAGE) if "pipeline-mismatch" in codes(health) else set()
    assert codes(after, "error") <= codes(health, "error") | unjudged
    assert len(repair.changes) == sum(bool(each.fix) for each in health.findings)


@pytest.mark.parametrize("data", [case[2] for case in DEFECTS], ids=[case[0] for case in DEFECTS])
def test_whatever_is_offered_works(data):
    health = check(data)
    if any(each.fix for each in health.findings):
        assert_mends(health)
    else:
        with pytest.raises(explorer.ExplorerError, match="no finding with a mechanical remedy"):
            health.repair()


@settings(max_examples=40)
@given(tokenizer_files())
@pytest.mark.slow
def test_repairs_of_generated_tokenizers(data):
    health = check(data)
    if any(each.fix for each in health.findings):
        assert_mends(health)


def test_four_defects_repaired_loses_nothing_and_ends_with_the_right_id():
    library = tokenizers.Tokenizer.from_buffer(check(FOUR_DEFECTS).repair().data)
    text = "the café 🍓\n" * 200
    ids = library.encode(text).ids
    assert library.decode(ids) == text
    assert ids[-1] == library.token_to_id("<eos>") == 0


def test_added_tokens_keep_their_ids_when_the_vocabulary_grows():
    pieces = ["<eos>", *BYTE_ALPHABET[32:127]]
    for data in (
        byte_bpe(pieces, [], added_tokens=[added("<eos>"), added("<x>", len(pieces))]),
        unigram(model={"byte_fallback": True}, added_tokens=[added("<x>", 31)]),
    ):
        assert reference(check(data).repair().data).encode("the<x>").ids == reference(data).encode("the<x>").ids


def test_removing_duplicate_merges_keeps_the_order_that_the_library_used():
    data = byte_bpe(merges=[*MERGES, MERGES[0]])
    assert json.loads(check(data).repair().data)["model"]["merges"] == [list(pair) for pair in [*MERGES[1:], MERGES[0]]]


@pytest.mark.parametrize("name", ["protein", "char-english"])
def test_the_empty_split_is_replaced_by_one_that_splits_alike(name):
    repaired, text = check(name).repair(["refused-by-1.x"]).data, "MKV\nA C" if name == "char-english" else "MKV-AC"
    assert b'"String":""' not in repaired
    assert reference(repaired).encode(text).ids == reference(bundled_path(name)).encode(text).ids


def test_only_the_chosen_repairs_are_made(tmp_path):
    health = check(FOUR_DEFECTS)
    health.repair(["template-id"]).save(tmp_path / "copy.json")
    assert codes(health) - codes(check(tmp_path / "copy.json")) == {"template-id"}
    with pytest.raises(explorer.ExplorerError, match="no repair for dropout"):
        health.repair(["dropout"])
