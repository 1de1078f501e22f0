"""The token view: the user's text coloured by token, and the same tokens as a row of chips."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Literal

import numpy as np
import regex

from explorer.analysis.cells import Cell, cells, tokens_in
from explorer.analysis.segmentation import Segmentation
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.pieces import Kind, Piece
from explorer.views import palette
from explorer.views.assets import MOST_IN_BADGE
from explorer.views.marks import label, text_html

Chips = Literal["ids", "pieces", "bytes"]

# A token's key links its cell to its chip. The second sequence's keys start here; template tokens' are negative.
SECOND_SEQUENCE = 10**9
_COLOURS = len(palette.LIGHT_TOKENS)
_MOST_CHIPS = 3000
_MOST_PADDING = 128
_RIGHT_TO_LEFT = regex.compile(r"[\p{bc=R}\p{bc=AL}]")
_KIND_CLASSES = ["" if kind == Kind.TEXT else f" {kind.label}" for kind in Kind]
# What survives in an untrusted notebook, which drops style sheets.
_BARE_LOOKS = {
    "lost": "color:#b3121f;text-decoration:line-through",
    "removed": "color:#6a7280",
    "frame": "border:1px dashed gray",
}


@dataclass(frozen=True)
class Style:
    chips: Chips | None = None
    show_invisible: bool = False
    as_model_input: bool = False
    standalone: bool = False  # carry colours and tooltips in the elements themselves


@dataclass
class Painting:
    cells: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # where in the text each cell starts
    chips: list[str] = field(default_factory=list)
    looks: set[str] = field(default_factory=set)  # for the legend


def paint(segmentation: Segmentation, start: int, end: int, style: Style, marked: Ints | None = None) -> Painting:
    """Paint `text[start:end]`, with the template tokens that adjoin it. `marked` has spans to underline."""
    painter = _Painter(segmentation, style)
    at_start, at_end = start == 0, end == len(segmentation.text)
    slots = segmentation.template
    text_slot = next((index for index, slot in enumerate(slots) if slot.sequence == 0), None)
    if at_start:
        painter.padding(left=True, position=0)
    if text_slot is None:  # a template that leaves the text out
        painter.sequence(0, 0, start, end, marked, kept=range(0))
    for index, slot in enumerate(slots):
        before = text_slot is not None and index < text_slot
        if index == text_slot:
            painter.sequence(0, slot.type_id, start, end, marked, painter.kept(0))
        elif not (at_start if before else at_end):
            continue
        elif slot.sequence is None:
            painter.frame_token(-1 - index, slot.id, slot.type_id, Kind.TEMPLATE, start if before else end)
        else:
            length = len(segmentation.sequences[slot.sequence].text)
            kept = painter.kept(slot.sequence)
            painter.sequence(slot.sequence, slot.type_id, 0, length, None, kept, pinned=start if before else end)
    if at_end:
        painter.padding(left=False, position=end)
    return painter.painting


class _Painter:
    def __init__(self, segmentation: Segmentation, style: Style) -> None:
        self.segmentation, self.style, self.painting = segmentation, style, Painting()
        self.model_input = segmentation.model_input if style.as_model_input else None

    def kept(self, sequence: int) -> range:
        return self.model_input.kept[sequence] if self.model_input else range(SECOND_SEQUENCE)

    def padding(self, left: bool, position: int) -> None:
        if not self.model_input or self.model_input.pad_left != left:
            return
        key, config = -1 - len(self.segmentation.template), self.segmentation.tokenizer.outline.padding or {}
        for _ in range(min(self.model_input.padding, _MOST_PADDING)):
            self.frame_token(key, self.model_input.pad_id, config["pad_type_id"], Kind.PADDING, position)

    def frame_token(self, key: int, token_id: int, type_id: int, kind: Kind, position: int) -> None:
        """A token that is not in the text. Its label is drawn by the style sheet, so copying leaves it out."""
        piece = self.segmentation.tokenizer.outline.frame_pieces[token_id]
        opening = f'<span class="t {kind.label}" data-t="{key}"'
        self.painting.cells.append(opening + self._label(piece, token_id))
        self.painting.starts.append(position)
        self.painting.looks.add(kind.label)
        if self.style.chips:
            self.painting.chips.append(f"{opening}>{self._chip_text(token_id, piece, type_id)}</span>")

    def _label(self, piece: Piece, token_id: int) -> str:
        name = escape(label(piece.raw))
        if self.style.standalone:
            return f' style="{_BARE_LOOKS["frame"]}" title="{_tooltip(token_id, piece)}" data-framed>{name}</span>'
        return f' data-label="{name}"></span>'

    def _chip_text(self, token_id: int, piece: Piece, type_id: int) -> str:
        if self.style.chips == "ids":
            text = str(token_id)
        else:
            text = escape(label(piece.raw)) if self.style.chips == "pieces" else piece.data[:40].hex(" ").upper()
        return f"{text}<sub>{type_id}</sub>" if self.segmentation.pair else text

    def sequence(
        self,
        number: int,
        type_id: int,
        start: int,
        end: int,
        marked: Ints | None,
        kept: range,
        pinned: int | None = None,
    ) -> None:
        """`pinned` is the position in the first text at which a second text is shown."""
        source, base = self.segmentation.sequences[number], number * SECOND_SEQUENCE
        found = cells(source.text, source.alignment, start, end)
        self.painting.cells += self._cells_html(source, found, base, kept, _within(marked, found))
        self.painting.starts += [cell.start for cell in found] if pinned is None else [pinned] * len(found)
        if not self.style.chips:
            return
        part = source.alignment
        chosen = tokens_in(part, start, end)[:_MOST_CHIPS]
        text_of = cache(lambda token_id: self._chip_text(token_id, part.pieces[token_id], type_id))
        self.painting.chips += [
            f'<span class="t c{index % _COLOURS}{_KIND_CLASSES[kind]}{"" if index in kept else " cut"}" '
            f'data-t="{base + index}">{text_of(token_id)}</span>'
            for index, token_id, kind in zip(
                chosen.tolist(), part.ids[chosen].tolist(), part.kinds[chosen].tolist(), strict=True
            )
        ]

    def _cells_html(
        self, source: Segmentation, found: list[Cell], base: int, kept: range, marked: list[bool]
    ) -> Iterator[str]:
        part, looks = source.alignment, self.painting.looks
        inner = cache(lambda text: text_html(text, self.style.show_invisible))
        kinds = np.append(part.kinds, 0)[[cell.first for cell in found]].tolist()
        for cell, kind, disputed in zip(found, kinds, marked, strict=True):
            text = source.text[cell.start : cell.end]
            if cell.lost or not cell.tokens:
                look = "lost" if cell.lost else "removed"
                looks.add(look)
                bare = f' style="{_BARE_LOOKS[look]}" title="{look}"' if self.style.standalone else ""
                blank = " blank" if text.isspace() else ""
                yield f'<span class="t {look}{blank}"{bare}>{inner(text)}</span>'
                continue
            classes, extra, css = f"t c{cell.first % _COLOURS}{_KIND_CLASSES[kind]}", "", ""
            if cell.tokens > 1:
                classes += f" several n{min(cell.tokens, MOST_IN_BADGE + 1)}"
                extra, css = f' data-n="{cell.tokens}"', _stripes(cell, text)
                looks.add("several")
            if kind:
                looks.add(Kind(kind).label)
            if cell.first not in kept:
                classes += " cut"
                looks.add("cut")
            opening = f'<span class="{classes}{" disputed" if disputed else ""}" data-t="{base + cell.first}"{extra}'
            if not text:
                looks.add("inserted")
                token_id = int(part.ids[cell.first])
                yield opening.replace('"t ', '"t inserted ') + self._label(part.pieces[token_id], token_id)
                continue
            if self.style.standalone:
                ids = part.ids[cell.first : cell.first + min(cell.tokens, MOST_IN_BADGE)].tolist()
                tips = "&#10;".join(_tooltip(token_id, part.pieces[token_id]) for token_id in ids)
                opening += f' title="{tips}"'
                css += f"background-color:{palette.LIGHT_TOKENS[cell.first % _COLOURS]};color:{palette.LIGHT_INK}"
            yield f'{opening} style="{css}">{inner(text)}</span>' if css else f"{opening}>{inner(text)}</span>"


def _tooltip(token_id: int, piece: Piece) -> str:
    return escape(f"id {token_id}   {label(piece.raw)}   bytes {piece.data[:40].hex(' ').upper()}")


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
