"""The Vocabulary section: the overlap matrix, and one pair's tokens or changes to browse."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.overlap import overlaps
from explorer.analysis.overlap.result import Overlap, Overlaps, Part
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.compare.widgets import csv_button
from explorer.ui.components import Click, show_view
from explorer.ui.controls import Setting, button, buttons, first_of, in_a_row, menu, page_of, pager, remembered
from explorer.ui.memo import memo
from explorer.ui.session import tab_state
from explorer.views.compare import overlap as view
from explorer.views.markup import quiet

_PAGE_ROWS = 25
_BY_SCRIPT, _VERSIONS = "By script", "As two versions"
_PARTS: dict[str, Part] = {"Shared": "shared", "Only in the first": "only_first", "Only in the second": "only_second"}
_SHOWN = (*_PARTS, _BY_SCRIPT, _VERSIONS)


@memo(8)
def overlaps_of(tokenizers: tuple[Tokenizer, ...]) -> Overlaps:
    return overlaps(tokenizers)


@dataclass(frozen=True)
class Pairing:
    """The visitor's choices in this section."""

    names: Setting[list[str]]
    part: Setting[str]  # empty until one is chosen
    swapped: Setting[list[list[str]]]  # pairs whose old and new version they have swapped, each in sorted order
    arrivals: list[str]

    def names_among(self, found: Overlaps) -> tuple[str, str]:
        return next((names for names in found.pairs if list(names) == self.names.value), next(iter(found.pairs)))

    def part_of(self, pair: Overlap) -> str:
        return self.part.value or (_VERSIONS if pair.look_related else "Shared")

    def old_to_new(self, pair: Overlap) -> tuple[str, str]:
        """Unless swapped, the newer is the one that extends the other, or else the one that arrived later."""
        names = sorted([pair.first.name, pair.second.name])
        old, new = sorted(names, key=lambda name: (name == pair.extension, self.arrivals.index(name)))
        return (new, old) if names in self.swapped.value else (old, new)

    def swap(self, pair: Overlap) -> None:
        names, swapped = sorted([pair.first.name, pair.second.name]), self.swapped.value
        self.swapped.change([each for each in swapped if each != names] if names in swapped else [*swapped, names])

    def versions_shown(self, found: Overlaps) -> view.OldToNew:
        on_show = found.pairs[self.names_among(found)]

        def versions(pair: Overlap) -> tuple[str, str] | None:
            is_asked_for = pair is on_show and self.part.value == _VERSIONS
            return self.old_to_new(pair) if pair.look_related or is_asked_for else None

        return versions


def pairing() -> Pairing:
    names, part = remembered("overlap-pair", list[str]()), remembered("overlap-part", "", _SHOWN)
    return Pairing(names, part, remembered("swapped-versions", []), list(tab_state().store.entries))


def show_vocabulary(tokenizers: list[Tokenizer]) -> None:
    if len(tokenizers) < 2:
        return
    with st.spinner("Matching the vocabularies…"):
        found = overlaps_of(tuple(tokenizers))
    chosen, all_names = pairing(), list(found.pairs)

    def choose_pair(click: Click) -> None:
        chosen.names.change(list(all_names[click.value % len(all_names)]))

    pair = found.pairs[chosen.names_among(found)]
    body = view.matrix_body(found, pair) + view.pair_heading(pair)
    show_view(body, key="overlap-matrix", on_click=choose_pair)

    row = in_a_row()
    with row:
        shown = buttons("Show", _SHOWN, replace(chosen.part, value=chosen.part_of(pair)))
        st.space("stretch")
        csv_button(lambda: found.summary, "overlap-matrix", "Matrix")
    if shown == _VERSIONS:
        _changes(found.pairs[_show_direction(chosen, pair)])
    elif shown == _BY_SCRIPT:
        _browse(pair, st.container(horizontal=True), "by-script", len(pair.by_script), pair.by_script.__getitem__)
    else:
        _tokens(pair, _PARTS[shown])


def _tokens(pair: Overlap, part: Part) -> None:
    by_script = pair.by_script.set_index("script")[part]
    counts = {"All scripts": int(by_script.sum())} | by_script[by_script > 0].sort_values(ascending=False).to_dict()
    row = in_a_row()
    titles = {name: f"{name} ({count:,})" for name, count in counts.items()}
    with row:
        chosen = menu("Script", titles, first_of("overlap-script", titles), label_visibility="collapsed", width=260)
    script = str(chosen) if chosen in by_script else None
    _browse(pair, row, part.replace("_", "-"), counts[chosen], lambda page: pair.tokens(part, script, page))


def _show_direction(chosen: Pairing, pair: Overlap) -> tuple[str, str]:
    old, new = chosen.old_to_new(pair)
    with in_a_row():
        st.text(f"Old: {old}  →  New: {new}")
        button("Swap", "swap", partial(chosen.swap, pair), icon=":material/swap_horiz:")
    return old, new


def _changes(pair: Overlap) -> None:
    changes = pair.changes
    show_view(view.verdict_body(changes), key="ids-verdict")
    counts = changes.counts
    if not any(counts.values()):
        return
    row = in_a_row()
    names = sorted(counts, key=lambda name: not counts[name])
    titles = {name: f"{view.CHANGE_TITLES[name]} ({counts[name]:,})" for name in names}
    with row:
        name = menu("Changes", titles, first_of("overlap-change", titles), label_visibility="collapsed", width=300)
    _browse(pair, row, name, counts[name], getattr(changes, name).__getitem__)


def _browse(pair: Overlap, row: DeltaGenerator, name: str, size: int, rows: Callable[[slice], pd.DataFrame]) -> None:
    """A table of `size` rows, a page at a time. Its controls go into `row`."""
    page = page_of("overlap-page", (name, size))
    with row:
        pager(size, _PAGE_ROWS, page)
        st.space("stretch")
        csv_button(lambda: rows(slice(None)), name)
    table = rows(slice((page.value - 1) * _PAGE_ROWS, page.value * _PAGE_ROWS))
    show_view(view.listing(table, name, view.pair_titles(pair)) if size else quiet("None."), key="overlap-rows")
