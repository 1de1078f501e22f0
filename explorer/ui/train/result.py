"""The trained tokenizer: on the visitor's shelf, and as downloads."""

import streamlit as st

from explorer.analysis.train import Training
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.navigation import go_to
from explorer.ui.state import desk
from explorer.views.tables import csv_bytes


def offer_result(training: Training) -> None:
    current, tokenizer = desk(), training.tokenizer
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        wanted = st.button("Use this tokenizer")
        st.download_button("Download tokenizer.json", tokenizer.data, "tokenizer.json", on_click="ignore")
        st.download_button("Merges as CSV", lambda: csv_bytes(training.merges), "merges.csv", on_click="ignore")
        st.caption("It replaces the last one trained in the sidebar’s list. Rename one there to keep it.")
    if wanted:
        current.select(_put_on_shelf(tokenizer))
        go_to("segment")
    # Only once for each, or one that the visitor removes would come straight back.
    if current.shelf.kept("trained-last") != tokenizer.key:
        _put_on_shelf(tokenizer)
        st.rerun()  # the sidebar is drawn already, and lacks the new tokenizer


def _put_on_shelf(tokenizer: Tokenizer) -> str:
    """Add it in place of the one trained before, unless the visitor has renamed that. Returns its name."""
    shelf = desk().shelf
    earlier, earlier_key = shelf.kept("trained-replaceable", (None, None))
    if earlier in shelf.entries and shelf.get(earlier).key == earlier_key:
        shelf.remove(earlier)
    others = shelf.names
    name = shelf.add(tokenizer)
    if name not in others:
        shelf.keep("trained-replaceable", (name, tokenizer.key), 0)
    shelf.keep("trained-last", tokenizer.key, 0)
    return name
