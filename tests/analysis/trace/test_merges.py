"""First N merges, and the merge table."""

import json

import pytest

import explorer
from explorer.analysis.trace import first_merges as module
from explorer.analysis.trace.first_merges import first_merges
from explorer.analysis.trace.merge_listing import merge_table
from explorer.tokenizer.sources.bundled import catalog
from explorer.views.first_merges import merge_table_frame
from explorer.views.static import segmentation_body
from tests.analysis.trace.samples import ONE_WORD
from tests.tokenizer_files import bpe, bundled_path, reference, tokenizer_file


def with_first(file, count):
    config = json.loads(file)
    config["model"]["merges"] = config["model"]["merges"][:count]
    return reference(json.dumps(config).encode())


@pytest.mark.parametrize(
    ("file", "text", "counts"),
    [
        (bundled_path("demo-bpe").read_bytes(), catalog()["demo-bpe"].sample + "<|endoftext|>", [0, 1, 17, 300, 3000]),
        (bundled_path("bpe-hello").read_bytes(), "Hello wZorld this is a test", range(19)),
        (ONE_WORD, "ab bab abab b aab " * 9, range(5)),
    ],
    ids=["demo", "dropping", "one word"],
)
def test_first_merges_match_the_library_with_a_shortened_table(file, text, counts, monkeypatch):
    monkeypatch.setattr(module, "_BLOCK_CHARS", 20)
    result = first_merges(file, text)
    assert result.agrees
    for count in counts:
        expected = with_first(file, count).encode(text, add_special_tokens=False).ids
        assert result.at(count).ids == expected
        assert result.counts[count] == len(expected)
        assert f'data-count="{len(expected)}"' in segmentation_body(result.at(count))
    assert list(result.table.iloc[-1]) == [result.merges, result.full.count]


def test_tokens_with_fewer_merges_keep_their_place_in_the_text():
    tokens = first_merges(ONE_WORD, "ba ab").at(2).tokens
    assert list(zip(tokens.piece, tokens.start, tokens.end, strict=True)) == [
        ("▁", 0, 0),
        ("ba", 0, 2),
        ("▁", 2, 3),
        ("a", 3, 4),
        ("b", 4, 5),
    ]


def test_the_shortcut_applies_only_with_every_merge():
    file = tokenizer_file(bpe(["a", "b", "c", "ab", "ca", "abc"], ["ab", "ca"], ignore_merges=True))
    result = first_merges(file, "abc")
    assert result.agrees and result.has_shortcut and list(result.counts) == [3, 2, 1]


def test_first_merges_of_nothing_and_of_another_model():
    assert not first_merges("bpe-hello", "").counts.any()
    with pytest.raises(explorer.ExplorerError, match="Only BPE has merges"):
        first_merges("demo-unigram", "a")


@pytest.mark.parametrize(
    ("query", "first"), [("Ġtest", 17), (" test", 17), ("·test", 17), ("test", 17), ("e s", 4), ("13", 13), ("es", 4)]
)
def test_the_best_match_comes_first(query, first):
    assert merge_table("bpe-hello", query).rows[0].rank == first


def test_the_table_pages_and_marks_repeated_pairs():
    file = tokenizer_file(bpe(["a", "b", "ab", "ba"], ["ab", "ba", "ab"]))
    assert [row.replaced_by for row in merge_table(file).rows] == [3, None, None]
    page = merge_table(file, start=1, count=1)
    assert (page.matches, list(page.table.piece)) == (3, ["ba"])
    assert merge_table(file, "(*").matches == merge_table("demo-unigram", "a").matches == 0


@pytest.mark.parametrize("query", ["·t he", " t he", "Ġt he", "·t + he", "·t\the"])
def test_a_pair_is_found_however_it_is_written(query):
    first = merge_table("demo-bpe", query).rows[0]
    assert (first.left, first.right) == ("Ġt", "he")


def test_every_pair_is_found_as_the_table_shows_it():
    tokenizer = explorer.load("demo-bpe")
    shown = merge_table_frame(merge_table(tokenizer), tokenizer.outline.spelling)
    for row in [*shown[:40].itertuples(), *shown[shown.Makes.str.contains("↵|··|→")].itertuples()]:
        assert row.Rank in [found.rank for found in merge_table(tokenizer, f"{row.Left} {row.Right}").rows[:2]]
