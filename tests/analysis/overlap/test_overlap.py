"""Tokens are matched by meaning, and two versions of a tokenizer are told apart."""

import pytest
from hypothesis import given

import explorer
from explorer.analysis.overlap import overlaps
from explorer.tokenizer.pieces import FALLBACK_PIECES
from tests.analysis.health.cases import byte_bpe, wordpiece
from tests.generated import BYTE_LEVELS, tokenizer_files
from tests.outcomes import LOADING_CASES
from tests.tokenizer_files import added, bpe, hub_path, tokenizer_file

METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
BYTE_LEVEL = tokenizer_file(bpe(["Ġthe", "the", "ing", "Ã©", "é", "Ġ", "a"]), pre_tokenizer=BYTE_LEVELS[0])
SENTENCEPIECE = tokenizer_file(
    bpe([*FALLBACK_PIECES[0x61:0x63], "<0xE9>", "▁the", "ing", "é", "▁", "a", "▁мир"], byte_fallback=True),
    pre_tokenizer=METASPACE,
)
WORDPIECE = tokenizer_file(
    {
        "type": "WordPiece",
        "vocab": {"the": 0, "##ing": 1, "ing": 2, "[UNK]": 3},
        "unk_token": "[UNK]",
        "continuing_subword_prefix": "##",
        "max_input_chars_per_word": 100,
    }
)
WORD_ENDS = tokenizer_file(bpe(["the", "the</w>", "ing</w>"], end_of_word_suffix="</w>"))


@pytest.mark.parametrize(
    ("other", "pairs"),
    [
        (SENTENCEPIECE, {"Ġthe": "▁the", "ing": "ing", "Ã©": "é", "é": "<0xE9>", "Ġ": "▁", "a": "a"}),
        (WORDPIECE, {"Ġthe": "the", "ing": "##ing"}),
        (WORD_ENDS, {"Ġthe": "the</w>", "the": "the", "ing": "ing</w>"}),
        (tokenizer_file(bpe(["the", "z"])), {"the": "the"}),
    ],
    ids=["sentencepiece", "wordpiece", "word ends", "unmarked"],
)
def test_matching_across_families(other, pairs):
    shared = explorer.overlap(BYTE_LEVEL, other).shared
    assert dict(zip(shared["first_piece"], shared["second_piece"], strict=True)) == pairs


def test_tokens_by_script():
    found = explorer.overlap(BYTE_LEVEL, SENTENCEPIECE)
    assert found.tokens("only_second", "Cyrillic")["text"].tolist() == [" мир"]
    assert found.by_script.set_index("script").loc["Latin"].tolist() == [4, 1, 2]


@given(tokenizer_files(), tokenizer_files())
@pytest.mark.slow
def test_each_token_is_shared_once_or_unique(first, second):
    found = overlaps([first, second, first])
    a, b, again = (side.name for side in found.sides)
    pair = found.pairs[a, b]
    assert pair.count == found.pairs[b, again].count
    for side, unique, column in (
        (pair.first, pair.only_first, "first_id"),
        (pair.second, pair.only_second, "second_id"),
    ):
        assert (
            sorted([*pair.shared[column], *unique["id"]]) == explorer.vocabulary(side.tokenizer).tokens["id"].tolist()
        )
    assert found.pairs[a, again].count == pair.first.size
    assert not any(found.pairs[a, again].changes.counts.values())


@pytest.mark.hub
def test_gpt2_and_xlmr_share_17580_tokens():
    assert len(explorer.overlap(hub_path("gpt2"), hub_path("xlmr")).shared) == 17_580


PIECES = ["a", "b", "c", "ab", "bc", "ca", "aa"]
MERGES = [("a", "b"), ("b", "c"), ("c", "a"), ("a", "a")]
OLD = tokenizer_file(bpe(PIECES, MERGES))


def test_an_extended_vocabulary_keeps_old_ids():
    found = explorer.overlap(
        OLD, tokenizer_file(bpe([*PIECES, "cc"], [("c", "c"), *MERGES]), added_tokens=[added("<s>", 8)])
    )
    assert found.look_related and found.changes.ids_mean_the_same
    assert found.changes.added["piece"].tolist() == ["cc", "<s>"]
    assert found.changes.merges[["change", "left", "right"]].values.tolist() == [["added", "c", "c"]]


def test_renumbering_removal_moved_merges_and_settings():
    model = bpe(["b", "a", "c", "ab", "bc", "ca"], [MERGES[2], *MERGES[:2]], fuse_unk=True)
    changes = explorer.overlap(OLD, tokenizer_file(model, normalizer={"type": "Lowercase"})).changes
    assert not changes.ids_mean_the_same and changes.ids_gone == 1
    assert changes.removed["piece"].tolist() == ["aa"]
    assert changes.renumbered[["piece", "old_id", "new_id"]].values.tolist() == [["a", 0, 1], ["b", 1, 0]]
    assert changes.reassigned.values.tolist() == [[0, "a", "b"], [1, "b", "a"]]
    assert changes.merges[["change", "left", "right"]].values.tolist() == [["removed", "a", "a"], ["moved", "c", "a"]]
    assert changes.settings.values.tolist() == [
        ["model.fuse_unk", "false", "true"],
        ["normalizer", "none", "Lowercase"],
    ]


def test_the_same_pieces_under_another_pipeline_mean_something_else():
    changes = explorer.overlap(BYTE_LEVEL, tokenizer_file(bpe(["Ġthe", "the", "ing", "Ã©", "é", "Ġ", "a"]))).changes
    assert changes.reassigned["id"].tolist() == [0, 3, 4, 5] and changes.renumbered.empty


@pytest.mark.parametrize(
    "old",
    [wordpiece(["[PAD]", "[CLS]"]), byte_bpe(pre_tokenizer=METASPACE), byte_bpe(added_tokens=[])],
    ids=["registered", "pipeline", "byte-level"],
)
def test_our_own_repair_changes_no_ids_meaning(old):
    both = explorer.overlap(old, explorer.check(old).repair().tokenizer)
    assert both.look_related and both.changes.ids_mean_the_same


def test_registering_a_piece_is_a_change_of_setting_and_not_of_meaning():
    changes = explorer.overlap(
        wordpiece(["[unused0]"]), wordpiece(["[unused0]"], added_tokens=[added("[unused0]")])
    ).changes
    assert changes.ids_mean_the_same and "Nothing changed" not in changes.verdict
    assert changes.setting_rows == [("added token [unused0]", "none", '["special"]')]


def test_an_extension_is_known_either_way_round():
    old, new = explorer.load(tokenizer_file(bpe("ab")), "old"), explorer.load(tokenizer_file(bpe("abc")), "new")
    assert explorer.overlap(old, new).extension == explorer.overlap(new, old).extension == "new"
    assert explorer.overlap(old, tokenizer_file(bpe("axy"))).extension is None


@pytest.mark.parametrize(("path", "_"), LOADING_CASES)
def test_a_broken_file_that_loads_can_be_compared(path, _):
    tokenizer = explorer.load(path)
    found = explorer.overlap(tokenizer, "bpe-hello")
    assert len(found.shared) + len(found.only_first) == found.first.size
    assert "ids-verdict" in found.changes._repr_html_()
