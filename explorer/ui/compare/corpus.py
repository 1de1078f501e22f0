"""The Corpus section: figures for each tokenizer and file, then one file in detail."""

import pandas as pd
import streamlit as st

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import measure
from explorer.corpus.folders import sample_files
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.files import choose_source, measured, uses_own_files
from explorer.ui.compare.measuring import Measuring
from explorer.ui.compare.widgets import MENU_WIDTH, choose, csv_button, show_openable
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, buttons, first_of, number_box, remembered
from explorer.ui.memo import memo
from explorer.ui.session import for_visitor, tab_state
from explorer.views.compare.corpus import (
    DEFAULT_CONTEXT,
    charts_body,
    differences_body,
    summary_body,
    words_body,
)

IN_DETAIL = "detail-corpus"
_DETAILS = ("Charts", "Worst-split words", "Where two differ most")
_MOST_CONTEXT = 100_000_000


@memo(24)
def on_samples(tokenizers: tuple[Tokenizer, ...]) -> Measurement:
    return measure(tokenizers, sample_files())


def context_size() -> Setting[int]:
    return remembered("context", DEFAULT_CONTEXT, range(1, _MOST_CONTEXT + 1))


def show_corpus(tokenizers: list[Tokenizer]) -> None:
    measuring = Measuring.of(tab_state(), "corpus", tokenizers)
    row = choose_source(measuring, "Samples", "Files to measure.")
    measurement = measured(measuring) if uses_own_files("corpus").value else on_samples(tuple(tokenizers))
    if measurement is None:
        return
    with row:
        st.space("stretch")
        csv_button(lambda: _with_accounts(measurement), "corpus")
    show_view(summary_body(measurement), key="corpus-summary")
    _details(measurement, tokenizers)


def _with_accounts(measurement: Measurement) -> pd.DataFrame:
    accounts = {corpus: str(reading) for corpus, reading in measurement.read.items()}
    return measurement.summary.assign(read=measurement.summary["corpus"].map(accounts))


@st.fragment
@for_visitor()
def _details(measurement: Measurement, tokenizers: list[Tokenizer]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = measurement.on(choose("In detail", measurement.corpora, IN_DETAIL))
        options = _DETAILS if len(tokenizers) > 1 else _DETAILS[:2]
        detail = buttons("Detail", options, first_of("detail", options))
    {_DETAILS[1]: _words, _DETAILS[2]: _differences}.get(detail, _charts)(corpus, tokenizers)


def _charts(corpus: Measurement, _: list[Tokenizer]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        context = number_box("Context size, in tokens", context_size(), 1, _MOST_CONTEXT, step=128, width=MENU_WIDTH)
        st.space("stretch")
        csv_button(lambda: corpus.frequencies, "frequencies", "Frequencies")
        csv_button(lambda: corpus.lengths, "lengths", "Lengths")
    show_view(charts_body(corpus, context), key="corpus-charts")


def _words(corpus: Measurement, tokenizers: list[Tokenizer]) -> None:
    words = corpus.worst_words
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = words[words["tokenizer"] == choose("Split by", corpus.tokenizers, "words-tokenizer")]
        st.space("stretch")
        csv_button(lambda: words, "worst-words")
    show_openable(words_body(chosen, links=True), list(chosen["word"]), tokenizers, "worst-words")


def _differences(corpus: Measurement, tokenizers: list[Tokenizer]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = choose("Between", corpus.tokenizers, "differ-first")
        second = choose("And", [name for name in corpus.tokenizers if name != first], "differ-second")
        documents = corpus.differences(first, second)
        st.space("stretch")
        csv_button(lambda: documents, "differences")
    pair = sorted((each for each in tokenizers if each.name in (first, second)), key=lambda each: each.name != first)
    show_openable(differences_body(documents, first, second, links=True), list(documents["text"]), pair, "differences")
