"""Merges: how the model builds each word's tokens, step by step."""

import streamlit as st

from explorer.ui.components import live_text
from explorer.ui.merges import show_first_merges, show_merge_table
from explorer.ui.state import desk
from explorer.ui.stepper import show_stepper

text = live_text(form="input-only", rerun=True)
tokenizer, position = desk().tokenizer, desk().focus.pop("merges", None)

if tokenizer.outline.merges:
    steps, fewer, table = st.tabs(["Step by step", "First N merges", "Merge table"], key="merges", on_change="rerun")
    if steps.open:
        with steps:
            show_stepper(tokenizer, text, "stepper", position=position, takes_page_keys=True)
    if fewer.open:
        with fewer:
            show_first_merges(tokenizer, text)
    if table.open:
        with table:
            show_merge_table(tokenizer)
else:
    show_stepper(tokenizer, text, "stepper", position=position, takes_page_keys=True)
