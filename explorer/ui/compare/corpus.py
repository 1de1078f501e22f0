"""The Corpus section: figures for each tokenizer and file, then one file in detail."""

import pandas as pd
import streamlit as st

from explorer.analysis.corpus import Measurement, measure
from explorer.corpus.folders import sample_files
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.files import Files, measure_all, source_of
from explorer.ui.compare.widgets import choose, csv_button, show_openable
from explorer.ui.components import show_view
from explorer.ui.memo import memo
from explorer.ui.state import desk
from explorer.views.compare.corpus import DEFAULT_CONTEXT, differences_body, fits_body, summary_body, words_body
from explorer.views.compare.grid import SHEET

_DETAILS = ("Charts", "Worst-split words", "Where two differ most")


def corpus_files() -> Files:
    return Files(desk().shelf, "corpus-files")


@memo(24)
def _on_samples(tokenizers: tuple[Tokenizer, ...]) -> Measurement:
    return measure(tokenizers, sample_files())


def show_corpus(tokenizers: list[Tokenizer]) -> None:
    files = corpus_files()
    own, row = source_of(files, "Samples", "Files to measure.")
    measurement = measure_all(files, tokenizers) if own else _on_samples(tuple(tokenizers))
    if measurement is None:
        return
    with row:
        st.space("stretch")
        csv_button(lambda: _with_accounts(measurement), "corpus")
    show_view(summary_body(measurement), SHEET, key="corpus-summary")
    _details(measurement, tokenizers)


def _with_accounts(measurement: Measurement) -> pd.DataFrame:
    accounts = {corpus: str(reading) for corpus, reading in measurement.read.items()}
    return measurement.summary.assign(read=measurement.summary["corpus"].map(accounts))


@st.fragment
def _details(measurement: Measurement, tokenizers: list[Tokenizer]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        corpus = measurement.on(choose("In detail", measurement.corpora, "detail-corpus"))
        options = _DETAILS if len(tokenizers) > 1 else _DETAILS[:2]
        detail = st.segmented_control(
            "Detail", options, default=options[0], required=True, key="detail", label_visibility="collapsed"
        )
    {_DETAILS[1]: _words, _DETAILS[2]: _differences}.get(detail, _charts)(corpus, tokenizers)


def _charts(corpus: Measurement, _: list[Tokenizer]) -> None:
    from explorer.views.compare import charts  # Altair is slow to import, and the other sections do without it

    with st.container(horizontal=True, vertical_alignment="bottom"):
        context = st.number_input(
            "Context size, in tokens",
            1,
            100_000_000,
            DEFAULT_CONTEXT,
            128,
            key="context",
            width=230,
            persist_state="session",
        )
        st.space("stretch")
        csv_button(lambda: corpus.frequencies, "frequencies", "Frequencies")
        csv_button(lambda: corpus.lengths, "lengths", "Lengths")
    show_view(fits_body(corpus, context), SHEET, key="fits")
    left, right = st.columns(2)
    left.altair_chart(
        charts.length_chart(corpus, context), width="stretch", height=360, alt="Share of documents up to each length"
    )
    right.altair_chart(charts.rank_chart(corpus), width="stretch", height=360, alt="Token frequency against rank")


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
