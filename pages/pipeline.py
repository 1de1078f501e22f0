"""Pipeline: the text after each stage of the tokenizer."""

import streamlit as st

from explorer import limits
from explorer.analysis.cells import grapheme_edge
from explorer.analysis.pipeline import pipeline
from explorer.ui.components import live_text, show_view
from explorer.ui.state import desk
from explorer.views.pipeline import pipeline_body

text = live_text(form="input-only", rerun=True)
end = grapheme_edge(text, limits.PIPELINE_PAGE_CHARS)
show_view(pipeline_body(pipeline(desk().tokenizer, text[:end])), "pipeline.css", key="pipeline")
if end < len(text):
    st.caption(f"These stages were run on the first {end:,} of {len(text):,} characters.")
