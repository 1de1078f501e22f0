"""Which section of the Compare page is open. The address can name it, as in `?section=Corpus`."""

import streamlit as st

from explorer.ui.controls import Setting, first_of

SAME_TEXT, VOCABULARY, CORPUS, LANGUAGES = SECTIONS = ("Same text", "Vocabulary", "Corpus", "Languages")


def section() -> Setting[str]:
    kept = first_of("compare-section", SECTIONS)

    def change(title: str) -> None:
        kept.change(title)
        st.query_params["section"] = title

    named = st.query_params.get("section", "")
    if named in SECTIONS:
        kept.change(named)
    return Setting(kept.name, named if named in SECTIONS else kept.value, change)
