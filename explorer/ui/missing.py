"""What a page says while a tokenizer that the tab has chosen is not loaded."""

import streamlit as st

from explorer.tokenizer.sources import hub_address
from explorer.ui.hub_loading import fetch, hub_name_of, is_downloading
from explorer.ui.messages import said_with_buttons, say
from explorer.ui.session import tab_state
from explorer.ui.visitor_store import Reference


def show_if_missing(wanted: Reference, meanwhile: str) -> None:
    current = tab_state()
    if current.store.find(wanted):
        return
    # A link with a bare name and no digest may have meant a Hub model, or a file of the sender's.
    hub_name = hub_name_of(wanted) or (
        wanted.name if not wanted.digest and hub_address.is_hub_name(wanted.name) else None
    )
    if hub_name and is_downloading(current, hub_name):
        return say("info", f"“{wanted.name}” is on its way from the Hub. {meanwhile}")
    message = f"“{wanted.name}” is not loaded here."
    if wanted.name in current.store.entries:
        message += " The tokenizer that has its name is a different file."
    with said_with_buttons("warning", f"{message} {meanwhile} Upload its file in the sidebar."):
        if hub_name:
            st.button(
                "Get it from the Hub", key=f"fetch-{hash(wanted)}", on_click=fetch, args=[current, wanted, hub_name]
            )
        st.button("Dismiss", key=f"do-without-{hash(wanted)}", on_click=current.repoint, args=[wanted, None])
