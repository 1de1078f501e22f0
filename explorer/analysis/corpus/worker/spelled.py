"""Whether a chunk's tokens spell the chunk, judged from their ids alone, which is much cheaper than offsets.

Each piece and each character is looked at once, when it is first met. After that it is a row of numbers.
"""

import hashlib
import sys
from typing import NamedTuple

import numpy as np

from explorer.arrays import Ints, Points, code_points, distinct_characters, edges_of, is_blank, sums
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.components import ByteLevelNormalizer
from explorer.tokenizer.pieces import Kind
from explorer.tokenizer.spec import Unigram

# An arbitrary number for each byte. Whitespace weighs nothing.
_WEIGHTS = np.frombuffer(hashlib.shake_128().digest(8 * 256), np.int64) * ~is_blank(np.arange(256))
_NO_TEXT_SPELLS_THIS = b"\xff"


class Spelled(NamedTuple):
    """Sums over the bytes of each of several texts. Those of a text's pieces add up to those of the text."""

    fingerprints: Ints  # equal if two texts have the same bytes, apart from whitespace; the sums wrap around
    solid_bytes: Ints  # those that are not whitespace
    spaces: Ints
    breaks: Ints  # tabs and line ends

    @classmethod
    def blank(cls, rows: int) -> Spelled:
        return cls(*np.zeros((len(cls._fields), rows), np.int64))

    def fill(self, rows: Ints | Points, texts: list[bytes]) -> None:
        data, edges = np.frombuffer(b"".join(texts), np.uint8), edges_of(np.fromiter(map(len, texts), np.int64))
        self.fingerprints[rows] = sums(_WEIGHTS[data], edges)
        self.solid_bytes[rows] = sums(~is_blank(data), edges)
        self.spaces[rows] = sums(data == 32, edges)
        self.breaks[rows] = sums(is_blank(data), edges) - self.spaces[rows]


class PieceTable:
    """A row for each id, in order."""

    def __init__(self, backend: Backend) -> None:
        model = backend.spec.model
        of_model = (
            np.arange(len(model.vocab)) if isinstance(model, Unigram) else np.fromiter(model.vocab.values(), np.int64)
        )
        self._backend, self.ids = backend, np.union1d(of_model, np.fromiter(backend.added, np.int64))
        self._spelled = Spelled.blank(len(self.ids))
        self._is_filled, self.is_byte_token = np.zeros((2, len(self.ids)), bool)
        # Those of the added and unknown tokens. Any other's is given as TEXT, which takes no look at it.
        self.kinds = np.zeros(len(self.ids), np.int8)
        marked = backend.pieces(backend.ids_with_roles)
        self.kinds[self.ids.searchsorted(list(marked))] = [piece.kind for piece in marked.values()]

    def rows(self, ids: Ints) -> Ints:
        has_gaps = self.ids.max(initial=-1) >= len(self.ids)
        return self.ids.searchsorted(ids) if has_gaps else ids

    def spelled(self, rows: Ints) -> Spelled:
        """The whole table, filled in for these, as is `is_byte_token`."""
        if len(new := np.unique(rows[~self._is_filled.take(rows)])):
            pieces = self._backend.pieces(self.ids[new].tolist()).values()
            self._spelled.fill(new, [piece.data for piece in pieces])
            self.is_byte_token[new] = [piece.kind == Kind.BYTE for piece in pieces]
            self._is_filled[new] = True
        return self._spelled

    def used(self, uses: Ints) -> tuple[Ints, Ints]:
        """From the uses of each row, to the ids that have any and their uses."""
        rows = np.flatnonzero(uses > 0)
        return self.ids[rows], uses[rows]


class CharacterTable:
    """By code point, what the normalizer makes of a character that stands between two letters."""

    def __init__(self, backend: Backend) -> None:
        spec = backend.spec
        self._mark = spec.spelling.space_mark or " "
        # That normalizer only spells the bytes in another way, as the pieces do.
        self._normalize = (
            str if any(isinstance(step, ByteLevelNormalizer) for step in spec.normalizers) else backend.normalize
        )
        self._letter = self._normalize("q")  # with which no accent composes
        self.inserts_text = self._letter.replace(self._mark, " ").strip() != "q"
        self._spelled, self._is_filled = Spelled.blank(sys.maxunicode + 1), np.zeros(sys.maxunicode + 1, bool)

    def spelled(self, points: Points) -> Spelled:
        """The whole table, filled in for these."""
        if new := distinct_characters(points[~self._is_filled.take(points)]):
            self._spelled.fill(code_points(new), list(map(self._normalized, new)))
            self._is_filled[code_points(new)] = True
        return self._spelled

    def _normalized(self, char: str) -> bytes:
        """Where text turns into whitespace, or whitespace into text, only offsets can tell what became of it."""
        normalized = self._normalize(f"q{char}q").removeprefix(self._letter).removesuffix("q")
        data = normalized.replace(self._mark, " ").encode()
        return _NO_TEXT_SPELLS_THIS if data and data.isspace() != char.encode().isspace() else data


@once_per_backend
def piece_table(backend: Backend) -> PieceTable:
    return PieceTable(backend)


@once_per_backend
def character_table(backend: Backend) -> CharacterTable:
    return CharacterTable(backend)
