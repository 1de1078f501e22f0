"""The parts of the Merges page that only BPE has."""

import streamlit as st

from explorer.analysis.trace.first_merges import first_merges
from explorer.analysis.trace.merge_listing import merge_table
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, field, in_a_row, number_box, page_of, pager, remembered, search_box
from explorer.ui.memo import memo
from explorer.ui.messages import say
from explorer.ui.saving import save_button
from explorer.views.charts import chart_html
from explorer.views.first_merges import curve_chart, merge_table_frame, round_counts
from explorer.views.static import segmentation_body
from explorer.views.tables import csv_bytes
from explorer.wording import counted

_PAGE_ROWS = 500
_QUERY_CHARS = 200
_first_merges = memo(8)(first_merges)


def show_first_merges(tokenizer: Tokenizer, text: str, plain_specials: bool) -> None:
    chosen = _choose_count(tokenizer.outline.merges)
    with st.spinner("Replaying the text…"):
        result = _first_merges(tokenizer, text, plain_specials=plain_specials)
    if not result.agrees:
        say("error", "The replay does not end with the library's ids, so these are the library's, with every merge.")
    show_view(segmentation_body(result.at(chosen) if result.agrees else result.full, chips=None), key="fewer-merges")
    if result.agrees:
        show_view(chart_html(curve_chart(result, chosen)), key="merges-curve")
    if result.has_shortcut:
        st.caption("This file takes a word whole if it is in the vocabulary. That needs every merge.")


def _choose_count(merges: int) -> int:
    """A slider over round numbers, and a box for any other."""
    stops = round_counts(merges)
    count = remembered("first-merges", stops[len(stops) // 2], range(merges + 1))
    with in_a_row(gap="medium"):
        label = "Keep only the first N merges, as if training had stopped there"
        slider = Setting(f"first-merges-of-{merges}", count.value, count.change)
        field(st.select_slider, label, slider, options=sorted({*stops, count.value}), format_func="{:,}".format)
        return number_box("N", count, 0, merges, width=150)


def show_merge_table(tokenizer: Tokenizer) -> None:
    hint = "Part of a piece, a pair such as “t h”, or a rank"
    query = search_box("Search the merges", remembered("merge-query", ""), hint, max_chars=_QUERY_CHARS, live=True)
    page = page_of("merge-page", (tokenizer.key, query))
    found = merge_table(tokenizer, query, (page.value - 1) * _PAGE_ROWS, _PAGE_ROWS)
    if not found.matches:
        say("info", "No merge matches this search.")
        return
    st.dataframe(merge_table_frame(found, tokenizer.outline.spelling), hide_index=True, height=360)
    with in_a_row():
        st.text(counted(found.matches, "merge"))
        pager(found.matches, _PAGE_ROWS, page)
        save_button("Download CSV", "merges.csv", lambda: csv_bytes(merge_table(tokenizer, query).table))
