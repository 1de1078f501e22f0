"""Merges: how the model builds each word's tokens, step by step."""

import streamlit as st

from explorer.ui.controls import first_of, open_tab
from explorer.ui.merges import show_first_merges, show_merge_table
from explorer.ui.session import tab_state
from explorer.ui.stepper import show_stepper
from explorer.ui.text_box import shared_text

STEPS, FEWER, TABLE = TABS = ("Step by step", "First N merges", "Merge table")

text, plain_specials = shared_text()
tokenizer, position = tab_state().tokenizer, tab_state().focus.pop("merges", None)
if position is not None:
    first_of("merges-tab", TABS).change(STEPS)
tab, has_tabs = first_of("merges-tab", TABS), bool(tokenizer.outline.merges)

with open_tab(TABS, tab) if has_tabs else st.container():
    if not has_tabs or tab.value == STEPS:
        show_stepper(tokenizer, text, "stepper", position=position, plain_specials=plain_specials)
    elif tab.value == FEWER:
        show_first_merges(tokenizer, text, plain_specials)
    else:
        show_merge_table(tokenizer)
