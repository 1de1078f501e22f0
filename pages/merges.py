"""Merges: how the model builds each word's tokens, step by step."""

import streamlit as st

from explorer.ui.components import live_text
from explorer.ui.merges import show_first_merges, show_merge_table
from explorer.ui.state import desk
from explorer.ui.stepper import show_stepper

text = live_text(form="input-only", rerun=True)
tokenizer, position = desk().tokenizer, desk().focus.pop("merges", None)


def show_steps() -> None:
    show_stepper(tokenizer, text, "stepper", position=position, takes_page_keys=True)


if not tokenizer.outline.merges:
    show_steps()
else:
    sections = {
        "Step by step": show_steps,
        "First N merges": lambda: show_first_merges(tokenizer, text),
        "Merge table": lambda: show_merge_table(tokenizer),
    }
    for tab, show in zip(st.tabs(list(sections), key="merges-tab", on_change="rerun"), sections.values(), strict=True):
        if tab.open:
            with tab:
                show()
