"""A text's tokens, tied to the characters that they came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from explorer.tokenizer.pieces import Kind, Piece

Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Alignment:
    """Columns with one row a token, without template tokens. Offsets index the Python string.

    Spans overlap where a character takes several tokens. A token that the pipeline inserted has an empty span.
    """

    ids: Ints
    starts: Ints
    ends: Ints
    kinds: Ints  # values of `Kind`
    lost: Ints  # sorted positions of the characters dropped or refused for want of a piece
    pieces: dict[int, Piece]  # holds at least every id in `ids`
    # Sorted positions of the characters that the normalizer erased from within a token's span.
    erased: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def between(self, start: int, end: int | None, shift: int = 0) -> Alignment:
        """The part between two safe cuts, moved by `shift`. An `end` of None is the end of the text."""
        edges = [start, np.iinfo(np.int64).max if end is None else end]
        tokens, lost, erased = (slice(*each.searchsorted(edges)) for each in (self.starts, self.lost, self.erased))
        return Alignment(
            self.ids[tokens],
            self.starts[tokens] + shift,
            self.ends[tokens] + shift,
            self.kinds[tokens],
            self.lost[lost] + shift,
            self.pieces,
            self.erased[erased] + shift,
        )

    @classmethod
    def join(cls, parts: Sequence[Alignment]) -> Alignment:
        pieces: dict[int, Piece] = {}
        for known in {id(part.pieces): part.pieces for part in parts}.values():
            pieces |= known
        ids, starts, ends, kinds, lost, erased = (
            np.concatenate([np.empty(0, np.int64), *(getattr(part, column) for part in parts)])
            for column in ("ids", "starts", "ends", "kinds", "lost", "erased")
        )
        return cls(ids, starts, ends, kinds, lost, pieces, erased)

    def per_token(self, figures: Callable[[bytes], tuple[int, ...]]) -> Ints:
        """A row for each of some figures about a piece's bytes, with a column for each token."""
        known = sorted(self.pieces)
        table = np.array([figures(self.pieces[token_id].data) for token_id in known] or [figures(b"")], np.int64)
        return table.T.take(np.searchsorted(known, self.ids), axis=1)

    def unknown(self, length: int) -> Ints:
        """Positions in a text of this length that became the unknown token."""
        if not (chosen := self.kinds == Kind.UNKNOWN.value).any():
            return np.empty(0, np.int64)
        is_unknown = covered(self.starts[chosen], self.ends[chosen], length)
        is_unknown[self.erased] = False
        return np.flatnonzero(is_unknown)

    def removed(self, length: int) -> Ints:
        """Positions in a text of this length that were taken out on purpose, before the model could see them."""
        accounted = covered(self.starts, self.ends, length)
        accounted[self.erased] = False
        accounted[self.lost] = True
        return np.flatnonzero(~accounted)


def covered(starts: Ints, ends: Ints, length: int) -> NDArray[np.bool_]:
    """For each character of a text, whether it lies in one of the spans."""
    depth = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return depth.cumsum()[:length] > 0


def tallied(values: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with counts, and many times faster on values that are nearly sorted."""
    values = np.sort(values, kind="stable")
    firsts = np.flatnonzero(np.diff(values, prepend=values[:1] - 1))
    return values[firsts], np.diff(firsts, append=len(values))


def spans(positions: Ints) -> list[tuple[int, int]]:
    """Sorted positions as (start, end) runs."""
    starts = positions[np.diff(positions, prepend=-2) != 1]
    ends = positions[np.diff(positions, append=-2) != 1] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
