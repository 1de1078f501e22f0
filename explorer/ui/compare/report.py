"""The button that downloads the whole comparison."""

from contextlib import suppress

import streamlit as st

from explorer.analysis.corpus import Premiums
from explorer.analysis.corpus.languages import default_base
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.corpus import corpus_files
from explorer.ui.compare.files import wants_own
from explorer.ui.compare.languages import BASE_KEY, on_passage, parallel_files
from explorer.ui.compare.vocabulary import version_order
from explorer.ui.state import desk
from explorer.views.compare.report import report_html


def report_button(tokenizers: list[Tokenizer]) -> None:
    """The visitor's own files go in once they have been measured. Otherwise the bundled texts do."""
    current, base, old_to_new = desk(), st.session_state.get(BASE_KEY), version_order()
    corpus, parallel = (files if wants_own(files) else None for files in (corpus_files(), parallel_files()))

    def write() -> str:
        own, languages = parallel and parallel.measured(tokenizers), None
        with suppress(ExplorerError):  # files that are not parallel; the Languages section says so
            measurement = own or on_passage(tuple(tokenizers))
            names = measurement.corpora
            languages = Premiums(measurement, base if base in names else default_base(names), model_translated=not own)
        return report_html(
            tokenizers,
            current.text,
            corpus=corpus.measured(tokenizers) if corpus else None,
            languages=languages,
            old_to_new=old_to_new,
        )

    st.download_button(
        "Report",
        write,
        "tokenizer-comparison.html",
        "text/html",
        on_click="ignore",
        icon=":material/download:",
        help="All four sections, as one HTML file.",
    )
