"""Part of a text, divided for display: never inside a grapheme, and otherwise wherever the tokens change."""

from typing import NamedTuple

import numpy as np
import regex

from explorer.arrays import Ints
from explorer.tokenizer.alignment import Alignment

_GRAPHEME = regex.compile(r"\X")
# Byte fallback can put a token a little before its neighbours, and a long token can start well before the part.
_MARGIN_TOKENS = 32


class Cell(NamedTuple):
    start: int
    end: int
    first: int  # index of its first token
    tokens: int  # 0 for removed or lost text; more than 1 for a grapheme that takes several
    lost: bool


def tokens_in(alignment: Alignment, start: int, end: int) -> Ints:
    """Indices of the tokens that touch a span of the text."""
    low, high = alignment.starts.searchsorted([start, end]).tolist()
    nearby = np.arange(max(low - _MARGIN_TOKENS, 0), min(high + _MARGIN_TOKENS, len(alignment.ids)))
    starts, ends = alignment.starts[nearby], alignment.ends[nearby]
    return nearby[(starts < end) & ((ends > start) | (starts >= start))]


def cells(text: str, alignment: Alignment, start: int, end: int) -> list[Cell]:
    """Cells that hold each character of `text[start:end]` once. An inserted token gets an empty cell."""
    if start == end:
        return []
    chosen = tokens_in(alignment, start, end)
    starts, ends = (column[chosen].clip(start, end) - start for column in (alignment.starts, alignment.ends))

    # For each character, the first and last token that covers it.
    lengths = ends - starts
    owners = chosen.repeat(lengths)
    positions = np.arange(len(owners)) + (starts - (lengths.cumsum() - lengths)).repeat(lengths)
    first, last = np.full(end - start, len(alignment.ids)), np.full(end - start, -1)
    np.minimum.at(first, positions, owners)
    np.maximum.at(last, positions, owners)
    lost = np.zeros(end - start, bool)
    lost[alignment.lost[slice(*alignment.lost.searchsorted([start, end]))] - start] = True

    edges = _grapheme_starts(text[start:end])
    first, last = np.minimum.reduceat(first, edges), np.maximum.reduceat(last, edges)
    lost = np.logical_or.reduceat(lost, edges)
    opens = np.ones(len(edges), bool)
    opens[1:] = (first[1:] != first[:-1]) | (last[1:] != last[:-1]) | (lost[1:] != lost[:-1])

    bounds = [*(edges[opens] + start).tolist(), end]
    counts = (last - first + 1)[opens].clip(0).tolist()
    found = list(map(Cell, bounds, bounds[1:], first[opens].tolist(), counts, lost[opens].tolist(), strict=False))
    inserted = zip((starts[lengths == 0] + start).tolist(), chosen[lengths == 0].tolist(), strict=True)
    empty = [Cell(position, position, index, 1, False) for position, index in inserted]
    return sorted(found + empty) if empty else found


def _grapheme_starts(text: str) -> Ints:
    if text.isascii():
        return np.arange(len(text))
    return np.cumsum([0, *map(len, _GRAPHEME.findall(text))])[:-1]


def grapheme_edge(text: str, position: int) -> int:
    """The start of the grapheme that holds `position`."""
    if not 0 < position < len(text):
        return min(max(position, 0), len(text))
    context = max(position - 64, 0)
    return context + int(_grapheme_starts(text[context : position + 1])[-1])
