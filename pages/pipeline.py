"""Pipeline: the text after each stage of the tokenizer."""

import streamlit as st

from explorer import limits
from explorer.analysis.pipeline.result import follow
from explorer.analysis.segmentation.cells import grapheme_edge
from explorer.analysis.segmentation.result import segment
from explorer.ui.components import show_view
from explorer.ui.session import tab_state
from explorer.ui.text_box import shared_text
from explorer.views.pipeline import pipeline_body

text, plain_specials = shared_text()
tokenizer, end = tab_state().tokenizer, grapheme_edge(text, limits.PIPELINE_PAGE_CHARS)
# Editing the last segmentation encodes only what changed, however long the text is.
last = st.session_state.get("pipeline-segmentation")
if not last or (last.tokenizer, last.plain_specials) != (tokenizer, plain_specials):
    last = segment(tokenizer, "", False, plain_specials=plain_specials)
st.session_state["pipeline-segmentation"] = whole = last.edited(text)
with st.container():
    if end < len(text):
        st.caption(
            f"The stages show the first {end:,} of {len(text):,} characters. "
            "Losses and the round trip are those of the whole text."
        )
show_view(pipeline_body(follow(whole, end)), key="pipeline")
