"""Whether a chunk's tokens spell the chunk, judged from their ids alone, which is much cheaper than offsets."""

import hashlib
import string
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Ints, char_edges, edges_of, is_blank, sums
from explorer.tokenizer.boundaries.chunks import Chunks


def _byte_weights() -> Ints:
    """An arbitrary number for each byte. Whitespace weighs nothing, and a capital as much as its small letter."""
    weights = np.frombuffer(hashlib.shake_128().digest(8 * 256), np.int64).copy()
    weights[list(string.ascii_uppercase.encode())] = weights[list(string.ascii_lowercase.encode())]
    weights[is_blank(np.arange(256))] = 0
    return weights


_WEIGHTS = _byte_weights()


class Spelled(NamedTuple):
    """Sums over the bytes of each of several texts. Those of a text's pieces add up to those of the text."""

    fingerprints: Ints  # equal if two texts have the same bytes, apart from whitespace and case; sums wrap around
    spaces: Ints
    breaks: Ints  # tabs and line ends

    @classmethod
    def of_chunks(cls, chunks: Chunks) -> Spelled:
        data = np.frombuffer(chunks.text.encode(), np.uint8)
        return cls._of(data, char_edges(data)[chunks.edges])

    @classmethod
    def of_pieces(cls, data: list[bytes]) -> Spelled:
        return cls._of(np.frombuffer(b"".join(data), np.uint8), edges_of(np.fromiter(map(len, data), np.int64)))

    @classmethod
    def _of(cls, data: NDArray[np.uint8], edges: Ints) -> Spelled:
        spaces, blanks = (np.diff(np.flatnonzero(found).searchsorted(edges)) for found in (data == 32, is_blank(data)))
        return cls(sums(_WEIGHTS[data], edges), spaces, blanks - spaces)

    def joined(self, chosen: Ints, edges: Ints) -> Spelled:
        """For texts that are made of the `chosen` ones, from each edge to the next."""
        return Spelled(*(sums(column[chosen], edges) for column in self))
