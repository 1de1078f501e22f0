"""Which part of a long text to paint: a screenful on either side of the place in view."""

import regex

from explorer.analysis.segmentation.cells import grapheme_edge

_PAINTED_WHOLE = 3000
# Within a long line the window starts at a multiple of this, so that typing does not move every line break.
_STRIDE = 256
_WIDE = regex.compile(r"[\p{East_Asian_Width=W}\p{East_Asian_Width=F}]+")
_COLUMNS_OF_WIDE = 1 / 0.6  # it is a square, and a column is 0.6 as wide


def _characters_in_a_row(nearby: str, columns: int) -> int:
    """It goes by what most are, so that it stays the same from key to key."""
    is_wide = not nearby.isascii() and len(_WIDE.sub("", nearby)) < len(nearby) / 4
    return round(columns / _COLUMNS_OF_WIDE) if is_wide else columns


def window(text: str, position: int, rows: int, columns: int) -> tuple[int, int]:
    if len(text) <= _PAINTED_WHOLE:
        return 0, len(text)
    start = end = min(position, len(text))
    columns = _characters_in_a_row(text[max(start - rows * columns, 0) : end + rows * columns], columns)
    for _ in range(rows):
        start = max(text.rfind("\n", max(start - columns, 0), max(start - 1, 0)) + 1 or start - columns, 0)
        end = min(text.find("\n", end, end + columns) + 1 or end + columns, len(text))
    if start and text[start - 1] != "\n":
        start -= start % _STRIDE
        start = start and (text.rfind(" ", max(start - columns, 0), start) + 1 or start)
    return grapheme_edge(text, start), grapheme_edge(text, end)
