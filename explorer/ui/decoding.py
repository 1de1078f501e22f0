"""Segment's way back: from pasted ids to text."""

import streamlit as st

from explorer.analysis.decoding.result import decode, parse_ids
from explorer.ui.components import show_view
from explorer.ui.controls import field, remembered
from explorer.ui.messages import errors_shown
from explorer.ui.saving import pressed
from explorer.ui.session import tab_state
from explorer.views.round_trip import decoded_body


def show_decoding() -> None:
    current, pasted = tab_state(), remembered("pasted-ids", "")
    with st.expander("Decode ids"), errors_shown():
        field(st.text_input, "Ids", pasted, placeholder="Paste ids, such as [31, 29, 27]")
        if not (ids := parse_ids(pasted.value)):
            return
        shown, text = decode(current.tokenizer, ids), decode(current.tokenizer, ids, escape_bytes=False)
        show_view(decoded_body(shown, text), key="decoded")
        if pressed("Use as the text", "use-decoded"):
            current.draft.replace(text)
            st.rerun()
