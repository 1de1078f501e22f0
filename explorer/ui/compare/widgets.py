"""What the sections of the Compare page share. The address can name the open one, as in `?section=Corpus`."""

from collections.abc import Callable, Sequence

import pandas as pd
import streamlit as st
from markupsafe import Markup

from explorer.analysis.comparison.result import compare
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, first_of, menu
from explorer.ui.messages import errors_shown
from explorer.ui.saving import save_button
from explorer.ui.session import for_visitor, look, tab_state
from explorer.views.cell_markup import Chips
from explorer.views.markup import html
from explorer.views.static import comparison_body
from explorer.views.tables import csv_bytes

SECTIONS = ("Same text", "Vocabulary", "Corpus", "Languages", "Verify")
SAME_TEXT, VOCABULARY, CORPUS, LANGUAGES, VERIFY = SECTIONS
SECTION_CHOICE = "compare-section"
MENU_WIDTH = 230


def section() -> Setting[str]:
    kept = first_of(SECTION_CHOICE, SECTIONS)

    def change(title: str) -> None:
        kept.change(title)
        st.query_params["section"] = title

    named = st.query_params.get("section", "")
    if named in SECTIONS:
        kept.change(named)
    return Setting(kept.name, named if named in SECTIONS else kept.value, change)


def csv_button(table: Callable[[], pd.DataFrame], name: str, label: str = "CSV") -> None:
    """The table is made only when someone asks for it."""
    file_name = f"{name}.csv"
    save_button(label, file_name, lambda: csv_bytes(table()), icon=":material/download:", help=f"Download {file_name}")


def choose(label: str, options: Sequence[str], name: str) -> str:
    return menu(label, options, first_of(name, options), width=MENU_WIDTH)


def show_openable(
    body: Markup, texts: list[str], tokenizers: list[Tokenizer], key: str, chips: Chips | None = None
) -> None:
    """A table in which a click on a row opens that row's text side by side."""
    click = show_view(body, key=key)
    if click and click.value < len(texts):
        _side_by_side(tokenizers, texts[click.value], chips)


@st.dialog("Side by side", width="large")
@for_visitor()
def _side_by_side(tokenizers: list[Tokenizer], text: str, chips: Chips | None) -> None:
    with errors_shown():
        # A dialog lies outside the app's root element, and so does not inherit its colour scheme.
        scheme = "dark" if st.context.theme.type == "dark" else "light"
        body = comparison_body(compare(tokenizers, text), chips=chips)
        show_view(html(t'<div class="tx {look()}" style="color-scheme:{scheme}">{body}</div>'), key="side-by-side")
    if st.button("Use as the text", help="Puts it in the box that all pages share."):
        tab_state().draft.replace(text)
        section().change(SAME_TEXT)
        st.rerun()
