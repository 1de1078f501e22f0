"""The HTML of single cells: which colour and look each gets. It runs at each key press, so it uses plain strings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby, repeat
from typing import Literal

import regex
from markupsafe import escape

from explorer.analysis.segmentation.cells import Cell
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.tokenizer.pieces import Kind, Piece
from explorer.views import palette
from explorer.views.embed import MOST_IN_BADGE
from explorer.views.marks import detached_html, joins_within, label, needing_markup, text_html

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
            while chosen[index] in neighbours:
                chosen[index] = (chosen[index] + 1) % _COLOURS
    return chosen


def cells_html(
    source: Segmentation, found: list[Cell], style: Style, base: int, kept: range, marked: Ints | None, looks: set[str]
) -> Iterator[str]:
    """`base` is the first token's key, `kept` the tokens not cut off. The looks that get used are added to `looks`.

    This runs for a thousand cells at each key press, so what holds for all of them is worked out first.
    """
    if not found:
        return
    part, span = source.alignment, (found[0].start, found[-1].end)
    shown = source.text[slice(*span)]
    not_plain, joins = needing_markup(shown, style.show_invisible), joins_within(source.text, *span)
    right_to_left = set(_RIGHT_TO_LEFT.findall(shown))
    inner = cache(lambda text: text_html(text, style.show_invisible))
    untokenized = cache(lambda text, look: _untokenized_html(text, look, style))
    removed = _removed_in(source, *span)

    @cache
    def classes_of(kind: int, tokens: int, is_kept: bool, is_disputed: bool, has_text: bool) -> str:
        applies = {Kind(kind).label: kind, "several": tokens > 1, f"n{min(tokens, MOST_IN_BADGE + 1)}": tokens > 1}
        applies |= {"cut": not is_kept, "disputed": is_disputed, "inserted": not has_text}
        own_looks = [look for look in applies if applies[look]]
        looks.update(own_looks)
        return " ".join(own_looks)

    kinds = part.kinds.take([cell.first for cell in found], mode="clip").tolist() if len(part.kinds) else repeat(0)
    for cell, colour, kind, disputed in zip(found, colours(found), kinds, _within(marked, found), strict=False):
        start, end, first, tokens, lost = cell
        text = source.text[start:end]
        if lost or not tokens:
            look = "lost" if lost else "removed"
            looks.add(look)
            yield untokenized(text, look)
            continue

        classes, css = classes_of(kind, tokens, first in kept, disputed, bool(text)), ""
        if style.token_looks:
            looks.update(further := style.token_looks(first))
            classes = " ".join([classes, *further]).lstrip()
        if joins and not text.isascii():
            classes += " joins-before" if start in joins else ""
            classes += " joins-after" if end in joins else ""
        attributes = f'class="t c{colour} {classes}" data-t="{base + first}"'
        if tokens > 1:
            attributes += f' data-n="{tokens}"'
            css = _stripes(first % _COLOURS, min(tokens, MOST_IN_BADGE), text[:1] in right_to_left)
        if not text:
            token_id = int(part.ids[first])
            yield labelled_html(attributes, token_id, part.pieces[token_id], style)
            continue
        if style.standalone:
            ids = part.ids[first : first + min(tokens, MOST_IN_BADGE)].tolist()
            tips = "&#10;".join(_tooltip(token_id, part.pieces[token_id]) for token_id in ids)
            attributes += f' title="{tips}"'
            css += f"background-color:{palette.LIGHT_TOKENS[colour]};color:{palette.LIGHT_INK}"
        content = text if not_plain.isdisjoint(text) else inner(text)
        if removed and not removed.isdisjoint(range(start, end)):
            looks.add("stripped")
            content = "".join(_with_removals(source.text, cell, removed, style))
        yield f'<span {attributes} style="{css}">{content}</span>' if css else f"<span {attributes}>{content}</span>"


def _untokenized_html(text: str, look: str, style: Style, extra: str = "") -> str:
    bare = f' style="{_BARE_LOOKS[look]}" title="{look}"' if style.standalone else ""
    blank = " blank" if text.isspace() else ""
    return f'<span class="t {look}{blank}{extra}"{bare}>{detached_html(text, style.show_invisible)}</span>'


def _removed_in(source: Segmentation, start: int, end: int) -> set[int]:
    positions = source.removed_positions
    return set(positions[slice(*positions.searchsorted([start, end]))].tolist())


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


@cache
def _stripes(colour: int, count: int, is_right_to_left: bool) -> str:
    """A grapheme that takes several tokens has under it a stripe in the colour of each."""
    stops = (f"var(--c{(colour + step) % _COLOURS}) 0 {100 * (step + 1) // count}%" for step in range(count))
    return f"--stripes:linear-gradient(to {'left' if is_right_to_left else 'right'},{','.join(stops)});"


def _within(spans: Ints | None, found: list[Cell]) -> list[bool]:
    """For each cell, whether its last character is in one of the spans."""
    if spans is None:
        return [False] * len(found)
    edges_before = spans.ravel().searchsorted([cell.end - 1 for cell in found], side="right")
    inside: list[bool] = (edges_before % 2 == 1).tolist()
    return inside
