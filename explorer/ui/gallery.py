"""The gallery of well-known models, from which one click downloads a tokenizer."""

import streamlit as st

from explorer.tokenizer.sources.gallery import gallery
from explorer.ui.controls import in_a_row
from explorer.ui.hub_loading import download
from explorer.ui.session import for_visitor, tab_state


@st.dialog("Add a model’s tokenizer", width="medium")
@for_visitor()
def show_gallery() -> None:
    with st.container(gap="xsmall"):
        for title, exhibit in gallery().items():
            with in_a_row(wrap=False):
                is_chosen = st.button(title, key=f"gallery-{title}", width=130)
                st.text(exhibit.note, width="stretch")
            if is_chosen:
                download(tab_state(), exhibit.source, then=tab_state().select)
                st.rerun()
