"""The HTML of single cells: which colour and look each gets. It runs at each key press, so it uses plain strings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Literal

import numpy as np
import regex
from markupsafe import escape

from explorer.analysis.segmentation.cells import Cell
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.tokenizer.pieces import Kind, Piece
from explorer.views import palette
from explorer.views.embed import MOST_IN_BADGE
from explorer.views.marks import detached_html, joins_at, label, text_html

Chips = Literal["ids", "pieces", "bytes"]

_COLOURS = len(palette.LIGHT_TOKENS)
_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
# What survives in an untrusted notebook, which drops style sheets.
_BARE_LOOKS = {"lost": "color:#b3121f;text-decoration:line-through", "removed": "color:#6a7280"}


@dataclass(frozen=True)
class Style:
    chips: Chips | None = None
    show_invisible: bool = False
    as_model_input: bool = False
    standalone: bool = False  # carry colours and tooltips in the elements themselves
    token_looks: Callable[[int], list[str]] | None = None  # further CSS classes, by a token's index


def colours(found: list[Cell]) -> list[int]:
    """A token's colour goes by its place in the text, so those before an edit keep theirs.

    A cell of several tokens could come round to its neighbour's colour, and then takes another.
    """
    chosen = [cell.first % _COLOURS for cell in found]
    for index, cell in enumerate(found):
        if cell.tokens > 1:
            neighbours = chosen[max(index - 1, 0) : index] + chosen[index + 1 : index + 2]
            candidates = ((cell.first + step) % _COLOURS for step in range(_COLOURS))
            chosen[index] = next(colour for colour in candidates if colour not in neighbours)
    return chosen


def cells_html(
    source: Segmentation, found: list[Cell], style: Style, base: int, kept: range, marked: Ints | None, looks: set[str]
) -> Iterator[str]:
    """`base` is the first token's key, `kept` the tokens not cut off. The looks that get used are added to `looks`."""
    part = source.alignment
    inner = cache(lambda text: text_html(text, style.show_invisible))
    untokenized = cache(lambda text, look: _untokenized_html(text, look, style))
    removed = _removed_in(source, found)
    kinds = np.append(part.kinds, 0)[[cell.first for cell in found]].tolist()
    for cell, colour, kind, disputed in zip(found, colours(found), kinds, _within(marked, found), strict=True):
        text = source.text[cell.start : cell.end]
        if cell.lost or not cell.tokens:
            look = "lost" if cell.lost else "removed"
            looks.add(look)
            yield untokenized(text, look)
            continue

        own_looks = [Kind(kind).label] if kind else []
        attributes, css = f'data-t="{base + cell.first}"', ""
        if cell.tokens > 1:
            own_looks += ["several", f"n{min(cell.tokens, MOST_IN_BADGE + 1)}"]
            attributes, css = f'{attributes} data-n="{cell.tokens}"', _stripes(cell, text)
        if cell.first not in kept:
            own_looks.append("cut")
        if style.token_looks:
            own_looks += style.token_looks(cell.first)
        if disputed:
            own_looks.append("disputed")
        if not text:
            own_looks.append("inserted")
        looks.update(own_looks)
        if not text.isascii():
            edges = {"joins-before": cell.start, "joins-after": cell.end}
            own_looks += [look for look, position in edges.items() if joins_at(source.text, position)]
        attributes = f'class="t c{colour} {" ".join(own_looks)}" {attributes}'
        if not text:
            token_id = int(part.ids[cell.first])
            yield labelled_html(attributes, token_id, part.pieces[token_id], style)
            continue
        if style.standalone:
            ids = part.ids[cell.first : cell.first + min(cell.tokens, MOST_IN_BADGE)].tolist()
            tips = "&#10;".join(_tooltip(token_id, part.pieces[token_id]) for token_id in ids)
            attributes += f' title="{tips}"'
            css += f"background-color:{palette.LIGHT_TOKENS[colour]};color:{palette.LIGHT_INK}"
        content: str = inner(text)
        if removed and not removed.isdisjoint(range(cell.start, cell.end)):
            looks.add("stripped")
            content = "".join(_with_removals(source.text, cell, removed, style))
        yield f'<span {attributes} style="{css}">{content}</span>' if css else f"<span {attributes}>{content}</span>"


def _untokenized_html(text: str, look: str, style: Style, extra: str = "") -> str:
    bare = f' style="{_BARE_LOOKS[look]}" title="{look}"' if style.standalone else ""
    blank = " blank" if text.isspace() else ""
    return f'<span class="t {look}{blank}{extra}"{bare}>{detached_html(text, style.show_invisible)}</span>'


def _removed_in(source: Segmentation, found: list[Cell]) -> set[int]:
    if not found:
        return set()
    positions = source.removed_positions
    return set(positions[slice(*positions.searchsorted([found[0].start, found[-1].end]))].tolist())


def _with_removals(text: str, cell: Cell, removed: set[int], style: Style) -> Iterator[str]:
    """A mark that was stripped from its letter is drawn beside it, or the text would look intact."""
    for is_removed, positions in groupby(range(cell.start, cell.end), removed.__contains__):
        run = "".join(text[position] for position in positions)
        if is_removed:
            yield _untokenized_html(run, "removed", style, " stripped")
        else:
            yield text_html(run, style.show_invisible)


def labelled_html(attributes: str, token_id: int, piece: Piece, style: Style) -> str:
    """A token that is not in the text. The style sheet draws its label, so copying the text leaves it out."""
    name = escape(label(piece.raw))
    if style.standalone:
        return f'<span {attributes} style="border:1px dashed gray" title="{_tooltip(token_id, piece)}">{name}</span>'
    return f'<span {attributes} data-label="{name}"></span>'


def hex_bytes(data: bytes, most: int = 40) -> str:
    return data[:most].hex(" ").upper() + (" …" if len(data) > most else "")


def _tooltip(token_id: int, piece: Piece) -> str:
    return escape(f"id {token_id}   {label(piece.raw)}   bytes {hex_bytes(piece.data)}")


def _stripes(cell: Cell, text: str) -> str:
    """A grapheme that takes several tokens has under it a stripe in the colour of each."""
    count = min(cell.tokens, MOST_IN_BADGE)
    stops = (f"var(--c{(cell.first + step) % _COLOURS}) 0 {100 * (step + 1) // count}%" for step in range(count))
    return f"--stripes:linear-gradient(to {'left' if _RIGHT_TO_LEFT.match(text) else 'right'},{','.join(stops)});"


def _within(spans: Ints | None, found: list[Cell]) -> list[bool]:
    """For each cell, whether its last character is in one of the spans."""
    if spans is None:
        return [False] * len(found)
    edges_before = spans.ravel().searchsorted([cell.end - 1 for cell in found], side="right")
    inside: list[bool] = (edges_before % 2 == 1).tolist()
    return inside
