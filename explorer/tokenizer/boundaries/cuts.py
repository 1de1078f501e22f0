"""Where a text may be cut without changing its tokens. Live typing and corpus counting both rely on this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import regex

from explorer.arrays import Ints, Points, code_points, in_class


class Excerpt(NamedTuple):
    """Part of a text, ready to be encoded by itself.

    Llama 2 puts `▁` before a text. So the ` world` of `Hello world` is encoded as `a world`, in which the context
    prefix `a` takes that mark, and the prefix's tokens are then left out. Most tokenizers need no prefix.
    """

    text: str  # with the prefix
    prefix_length: int
    start: int  # of the part, in the whole text

    @property
    def shift(self) -> int:
        """What to add to a position in the excerpt, to get the position in the whole text."""
        return self.start - self.prefix_length


@dataclass(frozen=True)
class Cuts:
    """A cut is safe just before one of the `separators`, if the character to its left is of the class `left`."""

    separators: str = ""  # empty if no cut is safe
    left: str = ""  # a character class for the `regex` module
    context_prefix: str = ""  # see `Excerpt`
    prefixed: str = ""  # the separators before which it is needed

    @property
    def pattern(self) -> str:
        """A regex that matches each separator before which a cut is safe."""
        return f"(?V1)[{regex.escape(self.separators)}](?<={self.left}[\\s])" if self.separators else "(?!)"

    def not_after(self, char: str) -> Cuts:
        return replace(self, left=f"[{self.left}--[{regex.escape(char)}]]") if self.separators else self

    def next_cut(self, text: str, position: int) -> int:
        """The first cut at or after `position`, or the end of the text."""
        found = regex.search(self.pattern, text, pos=position)
        return found.start() if found else len(text)

    def previous_cut(self, text: str, position: int) -> int:
        """The last cut before `position`, or 0."""
        found = regex.search("(?r)" + self.pattern, text, endpos=position)
        return found.start() if found else 0

    def excerpt(self, text: str, start: int, end: int, after_cut: bool | None = None) -> Excerpt:
        """`text[start:end]`. It is taken to follow a cut unless it begins the text, or `after_cut` says otherwise."""
        follows_cut = start > 0 if after_cut is None else after_cut
        prefix = self.context_prefix if follows_cut and text[start] in self.prefixed else ""
        return Excerpt(prefix + text[start:end], len(prefix), start)

    def excerpts(self, text: str, size: int) -> Iterator[Excerpt]:
        """The whole text, in parts of at least `size` characters. The last may be shorter."""
        start = 0
        while start < len(text):
            end = self.next_cut(text, start + size)
            yield self.excerpt(text, start, end)
            start = end

    def positions(self, points: Points) -> Ints:
        """Every cut in a text, given as code points. Many times faster than searching for `pattern`."""
        if not self.separators:
            return np.empty(0, np.int64)
        low = np.flatnonzero(points[1:] <= ord(max(self.separators))) + 1
        separators = low[np.isin(points[low], code_points(self.separators))]
        return separators[in_class(points[separators - 1], self.left)]
