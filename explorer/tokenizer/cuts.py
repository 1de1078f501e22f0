"""Where a text may be cut without changing its tokens. Live typing and corpus counting both rely on this."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from explorer.tokenizer.alignment import Ints

Points = NDArray[np.uint32]


def code_points(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def is_blank(codes: Points | np.ndarray) -> NDArray[np.bool_]:
    """Which code points or bytes are ASCII whitespace."""
    blank: NDArray[np.bool_] = (codes == 32) | ((codes >= 9) & (codes <= 13))
    return blank


def in_class(points: Points, character_class: str) -> NDArray[np.bool_]:
    """Which code points belong to a class of the `regex` module. Each distinct one is tested once."""
    table = np.zeros(int(points.max(initial=0)) + 1, bool)
    table[points] = True
    present = "".join(map(chr, np.flatnonzero(table).tolist()))
    table[code_points(regex.sub(f"(?V1){character_class}", "", present))] = False
    return table[points]


@dataclass(frozen=True)
class Cuts:
    """A cut is safe just before a separator, if the character to its left is of the class `left`.

    Some pipelines treat the start of a text specially, as Llama 2 does by adding `▁`. So a block that follows a
    cut is encoded as `lead + block`, and the lead's own tokens are then discarded. Most leads are empty.
    """

    leads: dict[str, str]  # separator -> lead; empty if no cut is safe
    left: str = ""  # a character class for the `regex` module

    @property
    def pattern(self) -> str:
        """A regex that matches each separator before which a cut is safe."""
        return f"(?V1)[{regex.escape(''.join(self.leads))}](?<={self.left}[\\s])" if self.leads else "(?!)"

    def next_cut(self, text: str, position: int) -> int:
        """The first cut at or after `position`, or the end of the text."""
        found = regex.search(self.pattern, text, pos=position)
        return found.start() if found else len(text)

    def previous_cut(self, text: str, position: int) -> int:
        """The last cut before `position`, or 0."""
        found = regex.search("(?r)" + self.pattern, text, endpos=position)
        return found.start() if found else 0

    def blocks(self, text: str, size: int) -> Iterator[tuple[int, int]]:
        """Spans of at least `size` characters that cover the text. The last may be shorter."""
        start = 0
        while start < len(text):
            end = self.next_cut(text, start + size)
            yield start, end
            start = end

    def positions(self, points: Points) -> Ints:
        """Every cut in a text, given as code points. Many times faster than searching for `pattern`."""
        if not self.leads:
            return np.empty(0, np.int64)
        low = np.flatnonzero(points[1:] <= ord(max(self.leads))) + 1
        separators = low[np.isin(points[low], code_points("".join(self.leads)))]
        return separators[in_class(points[separators - 1], self.left)]
