"""Open a copied link: `?tokenizer=gpt2&text=hello`. It can name a loaded or a Hub tokenizer, never a file."""

import streamlit as st

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import hub
from explorer.ui.hub_loading import add_from_hub
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk


def follow_link() -> None:
    current, query = desk(), st.query_params
    names = []
    for wanted in query.get_all("tokenizer")[: limits.COMPARED_TOKENIZERS]:
        with errors_shown():
            names.append(_name_on_shelf(wanted))
    if names:
        current.select(names[0])
    if len(names) > 1:
        current.compared = list(dict.fromkeys(names))
    if "text" in query:
        current.set_text(query["text"])
    # Left in the address, they would undo the visitor's own changes at a reload.
    for parameter in {"tokenizer", "text"} & query.keys():
        del query[parameter]


def _name_on_shelf(wanted: str) -> str:
    if known := desk().shelf.linked(wanted):
        return known
    if "/" in wanted and hub.is_hub_name(wanted):
        return add_from_hub(wanted)
    raise ExplorerError(f"This link is for {wanted[:80]!r}, which is not loaded here. Upload that file in the sidebar.")
