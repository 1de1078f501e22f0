"""The Languages section: what each language pays in tokens, over a base language."""

import streamlit as st

from explorer.analysis.corpus import Measurement, Premiums, measure
from explorer.analysis.corpus.languages import default_base, passage, passage_corpora
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.files import Files, measure_all, source_of
from explorer.ui.compare.widgets import choose, csv_button, show_openable
from explorer.ui.components import show_view
from explorer.ui.memo import memo
from explorer.ui.messages import say
from explorer.ui.state import desk
from explorer.views.compare.grid import SHEET
from explorer.views.compare.languages import premiums_body

BASE_KEY = "base-language"


def parallel_files() -> Files:
    return Files(desk().shelf, "parallel-files")


@memo(24)
def on_passage(tokenizers: tuple[Tokenizer, ...]) -> Measurement:
    return measure(tokenizers, passage_corpora())


def show_languages(tokenizers: list[Tokenizer]) -> None:
    files = parallel_files()
    own, row = source_of(files, "Bundled passage", "One file a language, with the same content line for line.")
    with st.spinner("Measuring…"):
        measurement = None if own else on_passage(tuple(tokenizers))
    measurement = measurement or measure_all(files, tokenizers)
    if measurement is None:
        return
    languages = measurement.corpora
    with row:
        first = languages.index(default_base(languages))
        base = choose(
            "Base language",
            languages,
            BASE_KEY,
            index=first,
            format_func="Base: {}".format,
            label_visibility="collapsed",
        )
    premiums = Premiums(measurement, base, model_translated=not own)
    with row:
        st.space("stretch")
        csv_button(lambda: premiums.summary, "premiums")
    if len(languages) == 1:
        say("info", "Add the same content in another language.")
    elif own:
        show_view(premiums_body(premiums), SHEET, key="own-premiums")
    else:
        texts = ["\n".join(lines) for lines in passage().values()]
        show_openable(premiums_body(premiums, links=True), texts, tokenizers, "premiums")
