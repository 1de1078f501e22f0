"""Hub downloads for visitors, who never borrow the host's token or cache."""

import streamlit as st

from explorer.limits import MB
from explorer.tokenizer import hub
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.state import desk


def add_from_hub(hub_name: str) -> str:
    """Put a public Hub tokenizer on the visitor's shelf, showing progress. Returns its name there."""
    shelf = desk().shelf
    if known := shelf.linked(hub_name):
        return known
    bar = st.progress(0, "Asking the Hub…")

    def show(done: int, total: int) -> None:
        bar.progress(min(done / max(total, 1), 1.0), f"Downloading: {done / MB:.1f} of {total / MB:.1f} MB")

    try:
        data = hub.download(hub_name, anonymous=True, progress=show)
        return shelf.add(Tokenizer.from_bytes(data, hub_name.rstrip("/").rpartition("/")[2]), link_name=hub_name)
    finally:
        bar.empty()
