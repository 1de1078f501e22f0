"""Compare: several tokenizers on a text, their vocabularies, a corpus and across languages."""

import streamlit as st

from explorer.ui.compare.corpus import show_corpus
from explorer.ui.compare.languages import show_languages
from explorer.ui.compare.picker import pick_tokenizers
from explorer.ui.compare.report import report_button
from explorer.ui.compare.vocabulary import show_vocabulary
from explorer.ui.compare.widgets import SAME_TEXT, SECTION_KEY
from explorer.ui.components import live_text
from explorer.ui.messages import errors_shown, say

page = st.container(gap="xxsmall")
with page, st.container(horizontal=True):
    tokenizers = pick_tokenizers()
    report_button(tokenizers)
with page, st.container():
    if len(tokenizers) == 1:
        say("info", "Choose a second tokenizer above, or add your own in the sidebar.")

sections = {
    SAME_TEXT: lambda chosen: live_text([tokenizer.name for tokenizer in chosen]),
    "Vocabulary": show_vocabulary,
    "Corpus": show_corpus,
    "Languages": show_languages,
}
tabs = page.tabs(list(sections), key=SECTION_KEY, bind="query-params")
for tab, show in zip(tabs, sections.values(), strict=True):
    if tab.open:
        with tab, errors_shown():
            show(tokenizers)
