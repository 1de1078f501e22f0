"""The pages of the app, in the order of the menu."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from explorer.paths import ROOT

PAGES = {
    "segment": "See a text become tokens as you type.",
    "pipeline": "Follow the text through every stage of the tokenizer.",
    "merges": "Step through how the model builds each word's tokens.",
    "train": "Watch BPE learn its merges from a corpus.",
    "vocabulary": "Chart and search the tokenizer's vocabulary.",
    "health": "Check a tokenizer for defects, and repair them.",
    "compare": "Compare tokenizers on a text, vocabularies, a corpus and languages, or verify that two are the same.",
    "lessons": "Short lessons, each with a live example.",
}


def _script(page: str) -> Path:
    return ROOT / "pages" / f"{page}.py"


def current_page() -> st.Page:
    pages = [st.Page(_script(page), title=page.capitalize(), help=about) for page, about in PAGES.items()]
    return st.navigation(pages, position="top")


def go_to(page: str) -> NoReturn:
    st.switch_page(st.Page(_script(page), default=page == "segment"))
