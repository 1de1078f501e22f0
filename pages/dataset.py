"""Dataset: one tokenizer on your data, row by row."""

import streamlit as st

from explorer.ui.dataset.counting import choose_data, counted
from explorer.ui.dataset.results import show_count
from explorer.ui.session import tab_state

tokenizer = tab_state().tokenizer

with st.container(gap="xsmall"):
    # Each part has a container, so that a message in one does not mount those below it afresh.
    with st.container(gap="xsmall"):
        files, row = choose_data(tokenizer)
        found = counted(tokenizer, files, row)
    if found:
        show_count(found)
