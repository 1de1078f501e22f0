"""The Languages section: what each language pays in tokens, over a base language."""

from dataclasses import replace

import streamlit as st

from explorer.analysis.corpus.languages import Premiums, default_base, passage, passage_corpora
from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import measure
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.files import choose_source, measured, uses_own_files
from explorer.ui.compare.measuring import Measuring
from explorer.ui.compare.widgets import MENU_WIDTH, csv_button, show_openable
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, menu, remembered
from explorer.ui.memo import memo
from explorer.ui.messages import say
from explorer.ui.session import tab_state
from explorer.views.compare.languages import premiums_body


@memo(24)
def on_passage(tokenizers: tuple[Tokenizer, ...]) -> Measurement:
    return measure(tokenizers, passage_corpora())


def chosen_base() -> Setting[str]:
    """Empty until the visitor chooses one."""
    return remembered("base-language", "")


def base_among(languages: list[str], chosen: str) -> str:
    return chosen if chosen in languages else default_base(languages)


def show_languages(tokenizers: list[Tokenizer]) -> None:
    measuring, is_own = Measuring.of(tab_state(), "parallel", tokenizers), uses_own_files("parallel").value
    row = choose_source(measuring, "Bundled passage", "One file a language, with the same content line for line.")
    with st.spinner("Measuring…"):
        measurement = measured(measuring) if is_own else on_passage(tuple(tokenizers))
    if measurement is None:
        return
    languages, chosen = measurement.corpora, chosen_base()
    base = replace(chosen, value=base_among(languages, chosen.value))
    with row:
        titles = {language: f"Base: {language}" for language in languages}
        menu("Base language", titles, base, label_visibility="collapsed", width=MENU_WIDTH)
    premiums = Premiums(measurement, base.value, model_translated=not is_own)
    with row:
        st.space("stretch")
        csv_button(lambda: premiums.summary, "premiums")
    if len(languages) == 1:
        say("info", "Add the same content in another language.")
    elif is_own:
        show_view(premiums_body(premiums), key="own-premiums")
    else:
        texts = ["\n".join(lines) for lines in passage().values()]
        show_openable(premiums_body(premiums, links=True), texts, tokenizers, "premiums")
