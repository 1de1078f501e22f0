"""The parts of the Merges page that only BPE has."""

import streamlit as st

from explorer.analysis.trace.first_merges import first_merges
from explorer.analysis.trace.merge_table import merge_table
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import show_view
from explorer.ui.memo import memo
from explorer.ui.messages import say
from explorer.views.first_merges import curve_chart, merge_table_frame, round_counts
from explorer.views.static import segmentation_body
from explorer.views.tables import csv_bytes
from explorer.wording import counted

_PAGE_ROWS = 500
_QUERY_CHARS = 200
_first_merges = memo(8)(first_merges)


def show_first_merges(tokenizer: Tokenizer, text: str) -> None:
    choices = round_counts(tokenizer.outline.merges)
    chosen = st.select_slider(
        "Keep only the first N merges, as if training had stopped there",
        choices,
        value=choices[len(choices) // 2],
        format_func="{:,}".format,
        key=f"first-merges-{tokenizer.key}",
        persist_state="session",
    )
    with st.spinner("Replaying the text…"):
        result = _first_merges(tokenizer, text)
    if not result.agrees:
        say("error", "The replay does not end with the library's ids, so these are the library's, with every merge.")
    show_view(segmentation_body(result.at(chosen) if result.agrees else result.full, chips=None), key="fewer-merges")
    if result.agrees:
        st.altair_chart(curve_chart(result, chosen), width="stretch")
    if result.has_shortcut:
        st.caption(
            "This file takes a word whole if it is in the vocabulary. That shortcut is on only with every merge."
        )


def show_merge_table(tokenizer: Tokenizer) -> None:
    query = (
        st.text_input(
            "Search the merges",
            placeholder="Part of a piece, a pair such as “t h”, or a rank",
            key="merge-query",
            max_chars=_QUERY_CHARS,
            type="search",
            live=True,
            label_visibility="collapsed",
            persist_state="session",
        )
        or ""
    )
    page_key = f"merge-page-{hash((tokenizer.key, query))}"
    found = merge_table(tokenizer, query, (st.session_state.get(page_key, 1) - 1) * _PAGE_ROWS, _PAGE_ROWS)
    if not found.matches:
        say("info", "No merge matches this search.")
        return
    st.dataframe(merge_table_frame(found, tokenizer.outline.spelling), hide_index=True, height=360)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(counted(found.matches, "merge"))
        if found.matches > _PAGE_ROWS:
            st.pagination(-(-found.matches // _PAGE_ROWS), key=page_key)
        st.download_button(
            "Download CSV",
            lambda: csv_bytes(merge_table(tokenizer, query).table),
            "merges.csv",
            "text/csv",
            on_click="ignore",
        )
