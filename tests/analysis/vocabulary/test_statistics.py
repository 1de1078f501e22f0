"""Statistics, search and a token's lineage."""

import csv
import io

import pandas as pd
import pytest

import explorer
from explorer.analysis.vocabulary.records import Query
from explorer.analysis.vocabulary.worker.facets import FACETS
from explorer.views.charts import chart_html
from explorer.views.vocabulary.gallery import sections
from explorer.views.vocabulary.listing import tokens_csv, tokens_parquet
from tests.analysis.health.cases import BYTE_LEVEL, FOUR_DEFECTS, MERGES, PIECES, byte_bpe, split, unigram, wordpiece
from tests.outcomes import LOADING_CASES
from tests.tokenizer_files import bpe, bundled_path, hub_path, reference, tokenizer_file


@pytest.fixture(scope="module")
def hello():
    return explorer.vocabulary("bpe-hello")


def panels(vocabulary):
    return [panel for draws in sections(vocabulary).values() for draw in draws if (panel := draw(vocabulary))]


@pytest.mark.parametrize("facet", FACETS)
@pytest.mark.parametrize("name", ["demo-bpe", "demo-unigram"])
def test_selecting_a_group_gives_as_many_tokens_as_its_bar_counts(name, facet):
    vocabulary = explorer.vocabulary(name)
    counts = vocabulary.counts(facet)
    assert [vocabulary.find(Query().within(facet, [group]), 0, 0).total for group in counts[facet]] == list(
        counts.tokens
    )
    assert len(counts) > 1 or (name, facet) == ("demo-bpe", "score")


def test_lengths_and_longest(hello):
    ordinary = hello.tokens[hello.tokens.kind != "special"]
    assert list(hello.counts("char_length").tokens) == [(ordinary.text.str.len() == n).sum() for n in range(7)]
    assert hello.figures.mean_chars == pytest.approx(ordinary.text.str.len().mean())
    assert hello.longest.text[0] == " world"


def test_byte_coverage():
    coverage = explorer.vocabulary(FOUR_DEFECTS).byte_coverage
    assert coverage.coverage.value_counts().to_dict() == {"missing": 148, "has a token": 95, "never in UTF-8": 13}
    assert coverage.tokens[ord("h")] == len(["h", "th", "the", "Ġthe", "Ġorphan"])


def test_numbers_are_one_token_only_if_the_library_makes_them_so():
    library, numbers = reference(bundled_path("demo-bpe")), explorer.vocabulary("demo-bpe").numbers
    whole = numbers.number[numbers.coverage.isin(["one token", "only without a space"])]
    assert list(whole) == [number for number in range(1000) if len(library.encode(str(number)).ids) == 1]

    pieces, merges = [*PIECES, "12"], [*MERGES, ("1", "2")]
    digits_apart = {"type": "Sequence", "pretokenizers": [{"type": "Digits", "individual_digits": True}, BYTE_LEVEL]}
    assert explorer.vocabulary(byte_bpe(pieces, merges)).numbers.coverage[12] == "one token"
    assert explorer.vocabulary(byte_bpe(pieces, merges, pre_tokenizer=digits_apart)).numbers.pieces[12] == "1|2"


def test_families():
    families = explorer.vocabulary(unigram([[piece, -3.0] for piece in ("the", "▁The", "then")])).families
    assert (families.families, families.tokens) == (1, 3)
    assert [member.piece for member in families.largest[0].members] == ["▁the", "the", "▁The"]


@pytest.mark.parametrize(
    ("wanted", "mode", "pieces"),
    [
        ("IS", "text", ["is", "Ġis", "his", "Ġthis"]),
        (" t", "text", ["Ġt", "Ġtes", "Ġthis", "Ġtest"]),
        ("Ġw", "piece", ["Ġwor", "Ġworld"]),
        ("Ġw", "text", []),
        ("Ġw", "any", ["Ġwor", "Ġworld"]),
        ("31", "any", ["Hello"]),
        ("[1, 30-31]", "id", ["H", "Ġtest", "Hello"]),
        (r"^ \p{Ll}{5}$", "regex", ["Ġworld"]),
    ],
)
def test_search(hello, wanted, mode, pieces):
    assert list(hello.search(wanted, mode).piece) == pieces


@pytest.mark.parametrize(
    ("wanted", "mode", "message"),
    [
        ("(", "regex", "not a valid regex"),
        ("x", "id", "not an id"),
        ("x" * 2000, "any", "Shorten"),
        ("x", "y", "Choose"),
    ],
)
def test_a_bad_search_says_why(hello, wanted, mode, message):
    with pytest.raises(explorer.ExplorerError, match=message):
        hello.search(wanted, mode)


def test_a_runaway_regex_is_stopped_and_the_next_search_works():
    vocabulary = explorer.vocabulary(tokenizer_file(bpe(["a" * 60 + "!", "b"])))
    with pytest.raises(explorer.ExplorerError, match="regex took more than"):
        vocabulary.search("(a|aa)+$", "regex")
    assert list(vocabulary.search("b$", "regex").id) == [1]


def test_pages_and_order(hello):
    found = hello.find(Query(order="longest"), 1, 2)
    assert (found.total, list(found.tokens.text)) == (32, [" world", " this"])


def test_a_token_knows_what_builds_it_and_what_it_builds(hello):
    token = hello.token(15)
    assert [(merge.rank, merge.left.piece, merge.right.piece) for merge in token.built_by] == [(2, "Ġ", "t")]
    assert (token.data, [entry.piece for entry in token.builds]) == (b" t", ["Ġtes", "Ġthis"])
    assert [entry.piece for entry in explorer.vocabulary(wordpiece()).token(8).builds] == ["the"]
    assert "Builds 2 tokens" in token._repr_html_()
    with pytest.raises(explorer.ExplorerError, match="no token with the id 99"):
        hello.token(99)


def test_a_merge_has_one_rank_everywhere():
    tokens = explorer.vocabulary("demo-bpe").tokens.set_index("piece")
    steps = explorer.trace("demo-bpe", " tokenizers").table.dropna(subset="rank")
    assert len(steps) and all(
        tokens["rank"][piece] == rank for piece, rank in zip(steps.piece, steps["rank"], strict=True)
    )
    assert tokens["rank"].min() == 1
    changes = explorer.overlap(byte_bpe(merges=MERGES[:-1]), byte_bpe()).changes
    assert changes.merges.new_rank.tolist() == [len(MERGES)]


@pytest.mark.hub
def test_a_number_that_needs_a_space_token_is_not_one_token():
    counts, library = explorer.vocabulary(hub_path("xlmr")).numbers.coverage.value_counts(), reference(hub_path("xlmr"))
    singles = sum(len(library.encode(str(number), add_special_tokens=False).ids) == 1 for number in range(1000))
    assert counts["one token"] == singles == 308 and singles + counts["one token, plus a space token"] == 646


def test_a_merge_listed_twice_has_its_last_rank():
    tokens = explorer.vocabulary(byte_bpe(merges=[*MERGES, MERGES[0]])).tokens
    assert tokens["rank"][tokens.piece == "th"].item() == len(MERGES) + 1


@pytest.mark.parametrize(("search", "ids"), [("10-12", [10, 11, 12]), ("[5, 7–8]", [5, 7, 8]), (" 5", []), ("-", [])])
def test_the_default_search_takes_lists_and_ranges_of_ids(hello, search, ids):
    assert hello.find(Query(search)).tokens.id.tolist() == ids


def test_downloads():
    vocabulary = explorer.vocabulary(tokenizer_file(bpe(["=1+1", "007", 'a,"\n', "\0", "é"])))
    rows = list(csv.DictReader(io.StringIO(tokens_csv(vocabulary, Query()).decode("utf-8-sig"), newline="")))
    assert [row["text"] for row in rows] == ["'=1+1", "'007", 'a,"\n', "\0", "é"]
    assert [row["bytes"] for row in rows] == ["3D 31 2B 31", "30 30 37", "61 2C 22 0A", "00", "C3 A9"]
    restored = pd.read_parquet(io.BytesIO(tokens_parquet(vocabulary, Query())))
    pd.testing.assert_frame_equal(restored, vocabulary.tokens)


def test_a_chart_that_means_nothing_is_left_out():
    protein, in_bytes, scored = (
        {panel.chart.title.partition(" (")[0] for panel in panels(explorer.vocabulary(name))}
        for name in ("protein", "demo-bpe", "demo-unigram")
    )
    assert protein == {"Kinds", "Length in characters", "Scripts"}
    assert in_bytes - scored == {"Byte coverage", "Mean characters by merge rank"}
    assert scored - in_bytes == {"Unigram scores", "Mean characters by id"}


def test_every_chart_is_valid_small_and_selects_some_tokens(bundled):
    vocabulary = explorer.vocabulary(bundled)
    for panel in panels(vocabulary):
        assert 0 < len(panel.chart.marks) <= 1000
        assert vocabulary.find(panel.narrow(Query(), range(len(panel.chart.marks))), 0, 0).total


def test_the_notebook_view_needs_no_script_and_keeps_tokens_as_text():
    html = explorer.vocabulary(unigram([["<b>$x$", -1.0]], pre_tokenizer=split("(1|11)+$")))._repr_html_()
    assert html.count("<img src=") >= 5 and "<script" not in html and "<b>$x$" not in html


@pytest.mark.parametrize(("path", "text"), LOADING_CASES)
def test_any_file_that_loads_has_a_vocabulary(path, text):
    tokenizer = explorer.load(path)
    vocabulary = explorer.vocabulary(tokenizer)
    assert len(vocabulary.tokens) == vocabulary.figures.tokens == tokenizer.outline.vocab_size
    draws = [draw for name, section in sections(vocabulary).items() if name != "Coverage" for draw in section]
    assert len([chart_html(panel.chart) for draw in draws if (panel := draw(vocabulary))]) >= bool(
        len(vocabulary.tokens)
    )
