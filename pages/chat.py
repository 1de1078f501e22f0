"""Chat: a conversation as the tokens that a model is prompted with and trained on."""

import streamlit as st

from explorer.ui.chat.controls import choose_second, choose_template, tell_of_template
from explorer.ui.chat.editor import chat_editor
from explorer.ui.chat.state import CHAT_BOX, chosen_name, conversation_draft, template_draft
from explorer.ui.controls import in_a_row
from explorer.ui.session import tab_state

current = tab_state()
tokenizer = current.tokenizer
conversation_draft(current)

with st.container(gap="xsmall"):
    with in_a_row(gap="xsmall"):
        names = [tokenizer.name, *choose_second(tokenizer.name)]
        choose_template(tokenizer)
    with st.container():
        tell_of_template(tokenizer)
    chat_editor(names, CHAT_BOX, template_draft(current, tokenizer), chosen_name(current, tokenizer))
