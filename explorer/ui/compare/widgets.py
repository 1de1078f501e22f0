"""Small parts that the sections of the Compare page share."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from explorer.analysis.comparison import compare
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.actions import show_actions
from explorer.ui.components import show_view
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk
from explorer.views.compare.grid import SHEET
from explorer.views.static import comparison_body
from explorer.views.tables import csv_bytes

SECTION_KEY, SAME_TEXT = "section", "Same text"


def csv_button(table: Callable[[], pd.DataFrame], name: str, label: str = "CSV") -> None:
    """The table is made only when someone asks for it."""
    st.download_button(
        label,
        lambda: csv_bytes(table()),
        f"{name}.csv",
        "text/csv",
        key=f"csv-{name}",
        on_click="ignore",
        icon=":material/download:",
        help=f"Download {name}.csv",
    )


def choose(label: str, options: list[Any], key: str, **settings: Any) -> Any:
    """A select box that keeps its choice while other sections are on show."""
    return st.selectbox(label, options, key=key, persist_state="session", **{"width": 230, **settings})


def show_openable(html: str, texts: list[str], tokenizers: list[Tokenizer], key: str) -> None:
    """A table in which a click on a row opens that row's text side by side."""
    action = show_actions(html, SHEET, key=key)
    if action and action.value < len(texts):
        _side_by_side(tokenizers, texts[action.value])


@st.dialog("Side by side", width="large")
def _side_by_side(tokenizers: list[Tokenizer], text: str) -> None:
    def take_over() -> None:
        desk().set_text(text)
        st.session_state[SECTION_KEY] = SAME_TEXT

    with errors_shown():
        # A dialog lies outside the app's root element, and so does not inherit its colour scheme.
        look = f'class="tx {desk().look}" style="color-scheme:{"dark" if st.context.theme.type == "dark" else "light"}"'
        show_view(f"<div {look}>{comparison_body(compare(tokenizers, text))}</div>", key="side-by-side")
    if st.button("Use as the text", on_click=take_over, help="Replaces the text that all pages share."):
        st.rerun()
