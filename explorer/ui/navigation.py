"""The pages of the app, in the order of the menu."""

from pathlib import Path
from typing import NoReturn

import streamlit as st

from explorer.paths import ROOT

# The first group's pages stand in the bar, and each other group folds out from it.
GROUPS = {
    "": {
        "segment": "See a text become tokens as you type.",
        "merges": "Step through how the model builds each word's tokens.",
        "vocabulary": "Chart and search the tokenizer's vocabulary.",
        "compare": "Compare tokenizers on a text, vocabularies, a corpus and languages, or verify two copies.",
    },
    "Learn": {
        "lessons": "Short lessons, each with a live example.",
        "pipeline": "Follow the text through every stage of the tokenizer.",
        "train": "Watch BPE learn its merges from a corpus.",
    },
    "Your model": {
        "chat": "See a conversation as the tokens that a model is prompted with and trained on.",
        "dataset": "Count a dataset's tokens, and find the rows that would go wrong.",
        "health": "Check a tokenizer for defects, and repair them.",
    },
}
PAGES = [page for group in GROUPS.values() for page in group]


def _script(page: str) -> Path:
    return ROOT / "pages" / f"{page}.py"


def current_page() -> st.Page:
    groups = {
        title: [st.Page(_script(page), title=page.capitalize(), help=about) for page, about in group.items()]
        for title, group in GROUPS.items()
    }
    return st.navigation(groups, position="top")


def go_to(page: str) -> NoReturn:
    st.switch_page(st.Page(_script(page), default=page == "segment"))
