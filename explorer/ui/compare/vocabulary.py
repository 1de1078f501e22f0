"""The Vocabulary section: the overlap matrix, and one pair's tokens or changes to browse."""

from collections.abc import Callable

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.overlap import Overlap, Overlaps, overlaps
from explorer.analysis.overlap.result import Part
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.actions import Action, show_actions
from explorer.ui.compare.widgets import csv_button
from explorer.ui.components import show_view
from explorer.ui.memo import memo
from explorer.ui.state import desk
from explorer.views.compare import overlap as view
from explorer.views.compare.grid import SHEET, quiet

_PAGE_ROWS = 25
_BY_SCRIPT, _VERSIONS = "By script", "As two versions"
_PARTS: dict[str, Part] = {"Shared": "shared", "Only in the first": "only_first", "Only in the second": "only_second"}


@memo(8)
def _overlaps(tokenizers: tuple[Tokenizer, ...]) -> Overlaps:
    return overlaps(tokenizers)


def show_vocabulary(tokenizers: list[Tokenizer]) -> None:
    if len(tokenizers) < 2:
        return
    with st.spinner("Matching the vocabularies…"):
        found = _overlaps(tuple(tokenizers))
    names = list(found.pairs)

    def choose_pair(action: Action) -> None:
        st.session_state.overlap_pair = names[action.value % len(names)]

    pair = found.pairs.get(st.session_state.get("overlap_pair", names[0]), found.pairs[names[0]])
    html = view.matrix_body(found, pair) + view.pair_heading(pair)
    show_actions(html, SHEET, key="overlap-matrix", before_rerun=choose_pair)

    row = st.container(horizontal=True, vertical_alignment="center")
    shown = row.segmented_control(
        "Show",
        [*_PARTS, _BY_SCRIPT, _VERSIONS],
        default=_VERSIONS if pair.look_related else "Shared",
        required=True,
        key=f"overlap-part-{pair.look_related}",
        label_visibility="collapsed",
    )
    with row:
        st.space("stretch")
        csv_button(lambda: found.summary, "overlap-matrix", "Matrix")
    if shown == _VERSIONS:
        _changes(_from_old_to_new(found, pair))
    elif shown == _BY_SCRIPT:
        _browse(pair, st.container(horizontal=True), "by-script", len(pair.by_script), pair.by_script.__getitem__)
    else:
        _tokens(pair, _PARTS[shown])


def _tokens(pair: Overlap, part: Part) -> None:
    by_script = pair.by_script.set_index("script")[part]
    counts = {"All scripts": int(by_script.sum())} | by_script[by_script > 0].sort_values(ascending=False).to_dict()
    row = st.container(horizontal=True, vertical_alignment="center")
    chosen = row.selectbox(
        "Script",
        list(counts),
        format_func=lambda name: f"{name} ({counts[name]:,})",
        label_visibility="collapsed",
        width=260,
    )
    script = str(chosen) if chosen in by_script else None
    _browse(pair, row, part.replace("_", "-"), counts[chosen], lambda page: pair.tokens(part, script, page))


def version_order() -> view.OldToNew:
    """The newer is the one that extends the other, or else the one that arrived later. The visitor may swap them."""
    arrivals, swapped = list(desk().shelf.entries), _swapped()

    def old_to_new(pair: Overlap) -> tuple[str, str]:
        names = pair.first.name, pair.second.name
        old, new = sorted(names, key=lambda name: (name == pair.extension, arrivals.index(name)))
        return (new, old) if frozenset(names) in swapped else (old, new)

    return old_to_new


def _swapped() -> set[frozenset[str]]:
    swapped: set[frozenset[str]] = st.session_state.setdefault("swapped-versions", set())
    return swapped


def _from_old_to_new(found: Overlaps, pair: Overlap) -> Overlap:
    old, new = version_order()(pair)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(f"Old: {old}  →  New: {new}")
        st.button(
            "Swap",
            icon=":material/swap_horiz:",
            on_click=_swapped().symmetric_difference_update,
            args=[{frozenset([old, new])}],
        )
    return found.pairs[old, new]


def _changes(pair: Overlap) -> None:
    changes = pair.changes
    show_view(view.verdict_body(changes), SHEET, key="ids-verdict")
    counts = changes.counts
    if not any(counts.values()):
        return
    row = st.container(horizontal=True, vertical_alignment="center")
    name = row.selectbox(
        "Changes",
        sorted(counts, key=lambda name: not counts[name]),
        format_func=lambda name: f"{view.CHANGE_TITLES[name]} ({counts[name]:,})",
        label_visibility="collapsed",
        width=300,
    )
    _browse(pair, row, name, counts[name], getattr(changes, name).__getitem__)


def _browse(pair: Overlap, row: DeltaGenerator, name: str, size: int, rows: Callable[[slice], pd.DataFrame]) -> None:
    """A table of `size` rows, a page at a time. Its controls go into `row`."""
    with row:
        page = 1
        if size > _PAGE_ROWS:
            page = st.pagination(-(-size // _PAGE_ROWS), max_visible_pages=5, key=f"page-{name}-{size}")
        st.space("stretch")
        csv_button(lambda: rows(slice(None)), name)
    table = rows(slice((page - 1) * _PAGE_ROWS, page * _PAGE_ROWS))
    show_view(view.listing(table, name, view.pair_titles(pair)) if size else quiet("None."), SHEET, key="overlap-rows")
