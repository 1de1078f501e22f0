"""Search, a page of the matching tokens, the open token's card, and downloads."""

from dataclasses import replace
from functools import partial

import streamlit as st

from explorer.analysis.vocabulary.records import Mode, Order, Query
from explorer.analysis.vocabulary.result import Found, Vocabulary
from explorer.ui.components import Click, show_view
from explorer.ui.controls import first_of, in_a_row, menu, page_of, pager, remembered, search_box, several
from explorer.ui.memo import memo
from explorer.ui.messages import errors_shown, say
from explorer.ui.saving import save_button
from explorer.ui.session import for_visitor
from explorer.ui.vocabulary.browsing import ONLY_KIND, ONLY_SCRIPT, SEARCH, Browsing, clear_filters
from explorer.views.markup import html
from explorer.views.vocabulary.listing import card_html, rows_html, tokens_csv, tokens_parquet
from explorer.wording import counted

_PAGE_ROWS = 50
_MODES: dict[Mode, str] = {
    "any": "Text, piece or id",
    "text": "Text",
    "piece": "Raw piece",
    "id": "Id",
    "regex": "Regex",
}
_HINTS: dict[Mode, str] = {
    "any": "Search the tokens",
    "text": "Text, in any case",
    "piece": "As the file spells it: Ġthe, ##ing",
    "id": "5, 100-120",
    "regex": r"^ [A-Z]\w+ing$",
}
_ORDERS: dict[Order, str] = {"id": "By id", "longest": "Longest first", "shortest": "Shortest first", "text": "By text"}


@memo(64)
def _page(vocabulary: Vocabulary, query: Query, number: int) -> Found:
    return vocabulary.find(query, (number - 1) * _PAGE_ROWS, _PAGE_ROWS)


@memo(32)
def _groups(vocabulary: Vocabulary, facet: str) -> list[str]:
    return list(vocabulary.counts(facet)[facet])


@st.fragment
@for_visitor()
def show_tokens(vocabulary: Vocabulary, state: Browsing, selected: Query) -> None:
    """`selected` is what the charts let through. A search runs this part of the page alone."""
    bar = in_a_row()
    with bar:
        query = _controls(vocabulary, selected)
    if state.query not in (None, query):
        state.opened = None
    state.query = query
    page = page_of("vocabulary-page", (vocabulary.tokenizer.key, query))
    with errors_shown():
        found = _page(vocabulary, query, page.value)
        with bar:
            _downloads(vocabulary, query, found.total)
        with in_a_row():
            is_filtered = replace(query, mode="any", order="id") != Query()
            total = counted(vocabulary.figures.tokens, "token")
            st.text(f"{found.total:,} of {total}" if is_filtered else total)
            if not is_filtered:
                st.caption("Click a chart to filter them, or a row to open it.")
            elif st.button("Show all", type="tertiary", icon=":material/close:"):
                clear_filters()
                st.rerun()
            st.space("stretch")
            pager(found.total, _PAGE_ROWS, page)
        _rows_and_card(vocabulary, state, found)


def _controls(vocabulary: Vocabulary, query: Query) -> Query:
    mode = first_of("vocabulary-mode", _MODES)
    search = search_box("Search", remembered(SEARCH, ""), _HINTS[mode.value], live="40ms")
    menu("Search by", _MODES, mode, label_visibility="collapsed", width=165)
    with st.popover("Filter and sort"):
        for facet, name in {"kind": ONLY_KIND, "script": ONLY_SCRIPT}.items():
            if chosen := several(facet.capitalize(), _groups(vocabulary, facet), remembered(name, [])):
                query = query.within(facet, chosen)
        order = menu("Order", _ORDERS, first_of("vocabulary-order", _ORDERS))
    return replace(query, search=search, mode=mode.value, order=order)


def _downloads(vocabulary: Vocabulary, query: Query, total: int) -> None:
    with st.popover("Download"):
        st.caption(f"The {counted(total, 'token')} in the table.")
        for name, write in {"CSV": tokens_csv, "Parquet": tokens_parquet}.items():
            file_name = f"{vocabulary.tokenizer.name}-vocabulary.{name.lower()}"
            save_button(name, file_name, partial(write, vocabulary, query), width="stretch")


def _rows_and_card(vocabulary: Vocabulary, state: Browsing, found: Found) -> None:
    def open_token(click: Click) -> None:
        state.opened = (click.value, click.piece)

    if not len(found.tokens):
        say("info", "No token matches." if vocabulary.figures.tokens else "This vocabulary is empty.")
        return
    token = None
    with errors_shown():  # a post-processor can name an id that no token has
        token = vocabulary.token(*state.opened or (int(found.tokens.id[0]), found.tokens.piece[0]))
    rows = rows_html(found.tokens, token.entry if token else None, links=True)
    card = token and card_html(token, links=True)
    show_view(html(t'<div class="browser">{rows}{card}</div>'), key="vocabulary-rows", on_click=open_token)
