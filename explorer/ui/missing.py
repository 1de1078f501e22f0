"""What a page says while a tokenizer that the tab has chosen is not loaded."""

import streamlit as st

from explorer.tokenizer import hub
from explorer.ui.hub_loading import fetch, hub_name_of, is_downloading
from explorer.ui.messages import said_with_buttons, say
from explorer.ui.shelf import Reference
from explorer.ui.state import desk


def show_if_missing(wanted: Reference, meanwhile: str) -> None:
    current = desk()
    if current.shelf.find(wanted):
        return
    # A link with a bare name and no digest may have meant a Hub model, or a file of the sender's.
    hub_name = hub_name_of(wanted) or (wanted.name if not wanted.digest and hub.is_hub_name(wanted.name) else None)
    if hub_name and is_downloading(current, hub_name):
        return say("info", f"“{wanted.name}” is on its way from the Hub. {meanwhile}")
    message = f"“{wanted.name}” is not loaded here."
    if wanted.name in current.shelf.entries:
        message += " The tokenizer that has its name is a different file."
    with said_with_buttons("warning", f"{message} {meanwhile} Upload its file in the sidebar."):
        if hub_name:
            st.button(
                "Get it from the Hub", key=f"fetch-{hash(wanted)}", on_click=fetch, args=[current, wanted, hub_name]
            )
        st.button("Dismiss", key=f"do-without-{hash(wanted)}", on_click=current.repoint, args=[wanted, None])
