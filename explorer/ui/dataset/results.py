"""A count on the Dataset page, with the ways from its rows and tokens to other pages."""

import numpy as np
import streamlit as st

from explorer.analysis.dataset.lengths import MOST_LENGTH
from explorer.analysis.dataset.result import Count
from explorer.analysis.text import check_text
from explorer.corpus.batches import ChatDocument
from explorer.corpus.options import ReadOptions
from explorer.corpus.rows import document_at
from explorer.corpus.sources import corpora
from explorer.ui.chat.state import open_conversation
from explorer.ui.components import Click, show_view
from explorer.ui.controls import Setting, field, in_a_row, menu, number_box, page_of, pager, remembered
from explorer.ui.dataset.counting import Counted
from explorer.ui.navigation import go_to
from explorer.ui.saving import save_button
from explorer.ui.session import tab_state
from explorer.views.dataset.exports import rows_csv
from explorer.views.dataset.report import (
    USE_GROUPS,
    cutoff_body,
    findings_body,
    lengths_body,
    rows_body,
    total_body,
    uses_body,
)
from explorer.views.options import Options
from explorer.views.tables import csv_bytes

_ROWS_A_PAGE = 10
_LISTING, _LONGEST, _IN_ORDER = "dataset-listing", "longest", "in order"
_ICON = ":material/download:"


def show_count(counted: Counted) -> None:
    show_view(total_body(counted.count), key="dataset-total")
    chart, cutting = st.columns([3, 2], gap="medium")
    with cutting:
        count = _cut(counted.count)
        show_view(cutoff_body(count), key="dataset-cutoff")
    with chart:
        show_view(lengths_body(count), key="dataset-lengths")

    def list_rows(click: Click) -> None:
        for finding in count.findings[click.value : click.value + 1] if click.action == "list" else []:
            tab_state().choices[_LISTING] = finding.code

    _open_row(counted, show_view(findings_body(count, links=True), key="dataset-findings", on_click=list_rows))
    _open_row(counted, _show_rows(count))
    _show_uses(count)


def _cut(count: Count) -> Count:
    """The slider ends at the longest row. The box beside it takes any length."""
    if not len(count.lengths.tokens):
        return count
    longest = max(count.lengths.percentile(100), 2)
    length = remembered("dataset-length", min(count.max_length or longest, longest), range(1, MOST_LENGTH + 1))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        on_slider = Setting("dataset-slider", min(length.value, longest), length.change)
        field(st.slider, "Maximum length", on_slider, min_value=1, max_value=longest)
        number_box("Maximum length, in tokens", length, 1, MOST_LENGTH, label_visibility="collapsed", width=100)
    return count.at(length.value)


def _show_rows(count: Count) -> Click | None:
    with_rows = {each.code: each for each in count.findings if len(each.places)}
    titles = {_LONGEST: "Longest first", _IN_ORDER: "In order"}
    titles |= {code: f"{each.title} ({len(each.places):,})" for code, each in with_rows.items()}
    with in_a_row(gap="xsmall"):
        st.subheader("Rows", anchor=False, width="content")
        listing = menu("Rows", titles, remembered(_LISTING, _LONGEST, titles), label_visibility="collapsed", width=300)
        st.space("stretch")
        save_button("CSV", "rows.csv", lambda: rows_csv(count), icon=_ICON, help="Download all rows")
        save_button(
            "Parquet", "rows.parquet", lambda: count.rows.to_parquet(index=False), icon=_ICON, help="Download all rows"
        )
    if listing in with_rows:
        places = with_rows[listing].places
    else:
        places = np.argsort(-count.columns["tokens"], kind="stable") if listing == _LONGEST else np.arange(len(count))
    page = page_of("dataset-page", (listing, len(places), count.total))
    start = min(page.value - 1, (len(places) - 1) // _ROWS_A_PAGE) * _ROWS_A_PAGE
    click = show_view(rows_body(count, places[start : start + _ROWS_A_PAGE]), key="dataset-rows")
    pager(len(places), _ROWS_A_PAGE, page)
    return click


def _open_row(counted: Counted, click: Click | None) -> None:
    """Its text was not kept, so the file is read again as far as that row."""
    if click is None or click.action != "open" or click.value >= len(counted.count):
        return
    [(name, row)], current = counted.count.locate(np.array([click.value])), tab_state()
    [corpus] = corpora(next(each for each in counted.files if each.name == name), ReadOptions(wants_chats=True))
    with st.spinner("Opening the row…"):
        document = document_at(corpus, row)
    check_text(document.encode(errors="replace").decode())
    if isinstance(document, ChatDocument):
        open_conversation(current, document)
        go_to("chat")
    current.draft.replace(document, Options(current.draft.options.chips, counted.add_special_tokens))
    go_to("segment")


def _show_uses(count: Count) -> None:
    with in_a_row(gap="xsmall"):
        st.subheader("Token uses", anchor=False, width="stretch")
        save_button("Uses", "uses.csv", lambda: csv_bytes(count.uses), icon=_ICON, help="Download uses.csv")
    click = show_view(uses_body(count, links=True), key="dataset-uses")
    if click and click.action == "token":
        tab_state().focus = {"vocabulary": click.value}
        go_to("vocabulary")
    for name in list(USE_GROUPS)[click.value : click.value + 1] if click else []:
        tab_state().focus = {"vocabulary": tuple(count.token_uses.groups[name].ids.tolist())}
        go_to("vocabulary")
