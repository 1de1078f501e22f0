"""Where a text may be cut without changing its tokens. Live typing and corpus counting both rely on this."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

import numpy as np
import regex

from explorer.arrays import Ints, in_class, points_before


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
    """A cut is safe just before one of the `separators`, if the character to its left is of the class `left`.

    Chinese has no spaces, so it is also cut before one of the `clause_ends`, after a character of `clause_left`.
    """

    separators: str = ""  # empty if no cut is safe
    left: str = ""  # a character class for the `regex` module
    context_prefix: str = ""  # see `Excerpt`
    prefixed: str = ""  # the separators and clause ends before which it is needed
    clause_ends: str = ""
    clause_left: str = ""

    @property
    def pattern(self) -> str:
        """A regex that matches each character before which a cut is safe."""
        kinds = [(self.separators, self.left), (self.clause_ends, self.clause_left)]
        each = [f"[{regex.escape(right)}](?<={left}.)" for right, left in kinds if right]
        return "(?V1s)" + "|".join(each) if each else "(?!)"

    @property
    def prefixed_separators(self) -> str:
        return "".join(separator for separator in self.separators if separator in self.prefixed)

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

    def positions(self, data: bytes) -> Ints:
        """Every cut between words, in a text's UTF-8 bytes. Many times faster than searching for `pattern`."""
        if not self.separators:
            return np.empty(0, np.int64)
        utf8 = np.frombuffer(data, np.uint8)
        is_separator = reduce(np.logical_or, (utf8 == byte for byte in self.separators.encode()))
        found = np.flatnonzero(is_separator[1:] & ~is_separator[:-1]) + 1
        return found[in_class(points_before(utf8, found), self.left)]
