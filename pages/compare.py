"""Compare: tokenizers on a text, their vocabularies, a corpus and across languages; and whether two are the same."""

import streamlit as st

from explorer.ui.compare.corpus import show_corpus
from explorer.ui.compare.languages import show_languages
from explorer.ui.compare.picker import pick_tokenizers, show_what_is_lacking
from explorer.ui.compare.report import report_button
from explorer.ui.compare.verification import show_verification
from explorer.ui.compare.vocabulary import show_vocabulary
from explorer.ui.compare.widgets import CORPUS, LANGUAGES, SAME_TEXT, SECTIONS, VERIFY, VOCABULARY, section
from explorer.ui.controls import open_tab
from explorer.ui.messages import errors_shown
from explorer.ui.text_box import live_text

show = {
    SAME_TEXT: lambda chosen: live_text([tokenizer.name for tokenizer in chosen]),
    VOCABULARY: show_vocabulary,
    CORPUS: show_corpus,
    LANGUAGES: show_languages,
    VERIFY: show_verification,
}

with st.container(gap="xxsmall"):
    with st.container(horizontal=True):
        tokenizers = pick_tokenizers()
        report_button(tokenizers)
    with st.container():
        show_what_is_lacking(tokenizers)
    opened = section()
    with open_tab(SECTIONS, opened), errors_shown():
        if tokenizers:
            show[opened.value](tokenizers)
