"""Segment: the text as tokens, following every key press."""

import streamlit as st

from explorer.analysis.decoding import decode, parse_ids
from explorer.ui.components import live_text
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk

live_text()

with st.expander("Decode ids"), errors_shown():
    pasted = st.text_input(
        "Ids", placeholder="Paste ids, such as [31, 29, 27]", key="pasted_ids", persist_state="session"
    )
    if ids := parse_ids(pasted):
        text = decode(desk().tokenizer, ids)
        st.code(text, language=None, wrap_lines=True)
        st.button("Use as the text", on_click=desk().set_text, args=[text])
