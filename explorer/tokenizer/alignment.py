"""A text's tokens, tied to the characters that they came from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.arrays import Ints, concatenated, covered
from explorer.tokenizer.boundaries.cuts import Excerpt
from explorer.tokenizer.pieces import Kind, Piece


@dataclass(frozen=True, eq=False)
class Alignment:
    """Columns with one row a token, without the post-processor's. Offsets index the Python string.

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
        ids, starts, ends, kinds = (column[tokens] for column in (self.ids, self.starts, self.ends, self.kinds))
        moved_lost, moved_erased = self.lost[lost] + shift, self.erased[erased] + shift
        starts, ends = (starts + shift, ends + shift) if shift else (starts, ends)
        return Alignment(ids, starts, ends, kinds, moved_lost, self.pieces, moved_erased)

    def placed(self, excerpt: Excerpt) -> Alignment:
        """From the tokens of an excerpt to their place in the whole text, without those of its context prefix."""
        return self.between(excerpt.prefix_length, None, excerpt.shift)

    @classmethod
    def join(cls, parts: Sequence[Alignment]) -> Alignment:
        pieces: dict[int, Piece] = {}
        for known in {id(part.pieces): part.pieces for part in parts}.values():
            pieces |= known
        ids, starts, ends, kinds, lost, erased = (
            concatenated(getattr(part, column) for part in parts)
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
