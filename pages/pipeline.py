"""Pipeline: the text after each stage of the tokenizer."""

import streamlit as st

from explorer import limits
from explorer.analysis.cells import grapheme_edge
from explorer.analysis.pipeline.whole import follow
from explorer.analysis.segmentation import segment
from explorer.ui.components import live_text, show_view
from explorer.ui.state import desk
from explorer.views.pipeline import pipeline_body

text = live_text(form="input-only", rerun=True)
tokenizer, end = desk().tokenizer, grapheme_edge(text, limits.PIPELINE_PAGE_CHARS)
# Editing the last segmentation encodes only what changed, however long the text is.
last = st.session_state.get("pipeline-segmentation")
whole = last.edited(text) if last and last.tokenizer == tokenizer else segment(tokenizer, text, False)
st.session_state["pipeline-segmentation"] = whole
with st.container():
    if end < len(text):
        st.caption(
            f"The stages show the first {end:,} of {len(text):,} characters. "
            "Losses and the round trip are those of the whole text."
        )
show_view(pipeline_body(follow(whole, end)), "pipeline.css", key="pipeline")
