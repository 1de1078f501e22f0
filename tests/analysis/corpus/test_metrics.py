"""Each metric on cases small enough to work out on paper, and against published values."""

import math
import os
from pathlib import Path

import numpy as np
import pytest

import explorer
from explorer.analysis.corpus import premiums
from explorer.analysis.corpus.languages import PREMIUM, default_base, passage
from explorer.analysis.corpus.metrics import KEEPING, METRICS, renyi_efficiency
from explorer.paths import ROOT
from tests.tokenizer_files import bpe, hub_path, tokenizer_file

METASPACE = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": True}
MODEL = bpe(["<unk>", *"▁abc\t", "▁a", "▁ab"], [("▁", "a"), ("▁a", "b")], unk_token="<unk>")
SMALL = tokenizer_file(MODEL, pre_tokenizer=METASPACE)


def figures(tokenizer, *documents):
    return explorer.measure([tokenizer], documents).rows()[0]


def test_a_case_on_paper():
    found = figures(SMALL, "ab abc  a", "ab é")  # ▁ab ▁ab c ▁ ▁a, then ▁ab ▁ <unk>
    assert (found["tokens"], found["words"], found["chars"], found["bytes"]) == (8, 5, 13, 14)
    assert (found["bytes_per_token"], found["fertility"], found["continued_words"]) == (14 / 8, 8 / 5, 1 / 5)
    assert (found["utilisation"], found["unknown_rate"], found["loss"]) == (5 / 8, 1 / 8, 1 / 13)


@pytest.mark.parametrize("split", [True, False])
def test_words_are_counted_alike_with_and_without_safe_cuts(split):
    pieces = [["<unk>", 0.0], *([piece, -1.0] for piece in [*"▁abc\t", "▁ab"])]
    model = {"type": "Unigram", "vocab": pieces, "unk_id": 0}
    tokenizer = explorer.load(tokenizer_file(model, pre_tokenizer=METASPACE | {"split": split}))
    assert bool(tokenizer.outline.cuts.separators) == split
    measurement = explorer.measure([tokenizer], ["ab abcc\tc ab\tcb"])
    assert measurement.rows()[0]["continued_words"] == 2 / 5
    assert measurement.worst_words[["word", "pieces"]].values.tolist() == [
        [" abcc", [" ab", "c", "c"]],
        ["cb", ["c", "b"]],
    ]


@pytest.mark.parametrize(("order", "expected"), [(2.5, 0.82651), (3, 0.80315)])
def test_renyi_efficiency_agrees_with_tokenization_scorer(order, expected):
    assert renyi_efficiency(np.array([3, 2, 1, 1]), order) == pytest.approx(expected, abs=5e-6)


@pytest.mark.parametrize(("name", "destroyed"), [("demo-bpe", 0), ("demo-wordpiece", 5), ("wordlevel-code", 5)])
def test_indentation_and_line_ends_count_as_destroyed_but_single_spaces_do_not(name, destroyed):
    assert figures(name, "def add\n    return a  b")["destroyed_whitespace"] == destroyed


@pytest.mark.parametrize(
    ("stages", "column"),
    [
        ({}, "lost_chars"),
        ({"normalizer": {"type": "Replace", "pattern": {"Regex": r"\p{Han}"}, "content": ""}}, "removed_chars"),
    ],
)
def test_a_tokenizer_that_drops_chinese_does_not_win(stages, column):
    summary = explorer.measure([tokenizer_file(bpe("ab"), **stages), "demo-bpe"], ["ab你好世界"]).summary
    assert summary["tokens"][0] < summary["tokens"][1]
    assert (list(summary[column]), list(summary["best"])) == ([4, 0], [False, True])
    assert summary["fertility"].isna().all() and summary["note"].str.contains("without spaces").all()


def test_one_refused_character_means_that_the_real_tokenizer_fails():
    found = figures("char-english", "plain " * 1000, "é")
    assert (found["lost_chars"], found["best"]) == (1, False)
    assert "would fail" in found["note"]


def test_lengths_frequencies_and_differences():
    documents = ["aa", "", "hippopotamus", "the the the"]
    measurement = explorer.measure(["char-english", "demo-bpe"], documents)
    assert measurement.lengths.query("tokenizer == 'char-english'")["tokens"].tolist() == [2, 11, 12]
    assert measurement.fits(11)["share_that_fits"].tolist() == [2 / 3, 1]
    assert measurement.frequencies["uses"].sum() == measurement.summary["tokens"].sum()
    top = measurement.differences("char-english", "demo-bpe").iloc[0]
    assert (top["document"], top["text"], top["first_tokens"], top["difference"]) == (4, "the the the", 11, -7)


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    explorer.measure(["demo-bpe", "demo-unigram"], "prose", progress=lambda _, share: shares.append(share))
    assert shares == [0, 0.5, 1]
    with pytest.raises(ZeroDivisionError):
        explorer.measure("demo-bpe", "prose", progress=lambda _, share: 1 / (0.0 if share else 1))


def test_premiums_are_ratios_and_blank_where_text_is_lost():
    found = premiums(["demo-bpe", "demo-unigram"])
    counts = {
        name: sum(explorer.segment("demo-bpe", line, False).count for line in passage()[name])
        for name in ("English", "Thai")
    }
    assert found.base == "English" and found.matrix.shape == (len(passage()), 2)
    assert found.matrix.loc["Thai", "demo-bpe"] == counts["Thai"] / counts["English"]
    assert math.isnan(found.matrix.loc["Thai", "demo-unigram"])
    assert "model-translated" in found._repr_html_()


def test_files_that_are_not_parallel_are_refused():
    assert default_base(["french.txt", "news.en"]) == "news.en"
    with pytest.raises(explorer.ExplorerError, match="not parallel: de has 1 documents and en has 2"):
        premiums("demo-bpe", {"de": ["Ja"], "en": ["Yes", "No"]})


@pytest.mark.hub
def test_t5_does_not_win_on_japanese():
    summary = explorer.measure([hub_path("t5"), hub_path("gpt2")], passage()["Japanese"]).summary
    assert summary["bytes_per_token"][0] > 10 * summary["bytes_per_token"][1]
    assert summary["loss"][0] > 0.9 and list(summary["best"]) == [False, True]


@pytest.mark.hub
@pytest.mark.skipif("EXPLORER_CORPORA" not in os.environ, reason="needs FLORES-200")
@pytest.mark.slow
def test_the_totals_of_petrov_et_al():
    published = {
        "eng_Latn": [52_567, 59_656],
        "deu_Latn": [112_600, 69_727],
        "zho_Hans": [168_850, 57_887],
        "tha_Thai": [475_633, 64_512],
    }
    for language, totals in published.items():
        lines = Path(os.environ["EXPLORER_CORPORA"], "flores200", f"{language}.txt").read_text("utf-8").split("\n")
        document = " ".join([*lines[:997], "", *lines[997:]])
        assert explorer.measure([hub_path("gpt2"), hub_path("xlmr")], [document]).summary["tokens"].tolist() == totals


def test_the_docs_give_the_tooltips_definitions():
    docs = " ".join((ROOT / "docs" / "metrics.md").read_text("utf-8").split())
    definitions = [KEEPING, PREMIUM, *(metric.definition for metric in METRICS.values())]
    assert [each for each in definitions if docs.count(each) != 1] == []
