"""Merges for a BPE that has none: tiktoken and SentencePiece join whichever neighbours spell the best-ranked piece.

Wherever a piece is formed, its characters are joined in the order in which they would be if it stood alone. So only one
pair ever forms it, and encoding the piece alone finds that pair. All pieces are encoded together, one merge a round.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Ints, code_points, edges_of
from explorer.tokenizer.spec import Pair

_HASH_BASE = 0x9E3779B97F4A7C15


def rebuilt_merges(pieces: list[str], ranks: Sequence[float]) -> list[Pair]:
    """The lowest rank is merged first. A piece that merging never reaches gets no merge."""
    lengths = np.fromiter(map(len, pieces), np.int64, len(pieces))
    if not (lengths > 1).any():
        return []
    places: Ints = np.unique(ranks, return_inverse=True)[1]
    cuts = _last_cuts(_RankTable(pieces, lengths, places), lengths)
    # Among equals the leftmost pair wins, so a run of spaces grows from its start. Putting longer ones first does that.
    order = np.lexsort((-lengths, places))
    order = order[cuts[order] > 0]
    return [
        (pieces[row][:cut], pieces[row][cut:]) for row, cut in zip(order.tolist(), cuts[order].tolist(), strict=True)
    ]


class _RankTable:
    """The rank of any span of the pieces laid end to end. A rolling hash saves making a string of each span."""

    def __init__(self, pieces: list[str], lengths: Ints, ranks: Ints) -> None:
        points = code_points("".join(pieces)).astype(np.uint64) + np.uint64(1)
        self._sums = np.concatenate([np.zeros(1, np.uint64), (points * _powers(_HASH_BASE, len(points))).cumsum()])
        self._unshift = _powers(pow(_HASH_BASE, -1, 2**64), len(points) + 1)
        bounds = edges_of(lengths)
        hashes = self._hashes(bounds[:-1], bounds[1:])
        order = hashes.argsort()
        self._known, self._ranks, self.no_rank = hashes[order], ranks[order], len(pieces)

    def _hashes(self, starts: Ints, ends: Ints) -> NDArray[np.uint64]:
        hashes: NDArray[np.uint64] = (self._sums[ends] - self._sums[starts]) * self._unshift[starts]
        return hashes

    def ranks(self, starts: Ints, ends: Ints) -> Ints:
        hashes = self._hashes(starts, ends)
        rows = self._known.searchsorted(hashes).clip(max=len(self._known) - 1)
        return np.where(self._known[rows] == hashes, self._ranks[rows], self.no_rank)


def _powers(base: int, count: int) -> NDArray[np.uint64]:
    return np.full(count, base, np.uint64).cumprod(dtype=np.uint64)


def _last_cuts(table: _RankTable, lengths: Ints) -> Ints:
    """For each piece, the length of the left one of its last two parts; or 0 if merging stops short of two."""
    cuts, bounds = np.zeros(len(lengths), np.int64), edges_of(lengths)
    rows = np.flatnonzero(lengths > 1)
    counts = lengths[rows] - 1  # of the neighbouring pairs that each of `rows` still has
    # A pair is the span from `starts` to `ends`, and its two parts meet at `middles`.
    middles = np.setdiff1d(np.arange(bounds[-1]), bounds, assume_unique=True)
    starts, ends = middles - 1, middles + 1
    ranks = table.ranks(starts, ends)
    while len(rows):
        firsts, total = edges_of(counts)[:-1], len(ranks)
        best = np.minimum.reduceat(ranks * total + np.arange(total), firsts) % total  # the leftmost of the lowest
        merges = ranks[best] < table.no_rank
        is_last, goes_on = merges & (counts == 1), merges & (counts > 1)
        cuts[rows[is_last]] = middles[best[is_last]] - bounds[rows[is_last]]

        before = best[goes_on & (best > firsts)] - 1
        after = best[goes_on & (best < firsts + counts - 1)] + 1
        ends[before], starts[after] = ends[before + 1], starts[after - 1]
        for changed in (before, after):
            ranks[changed] = table.ranks(starts[changed], ends[changed])

        stays = goes_on.repeat(counts)
        stays[best] = False
        starts, middles, ends, ranks = starts[stays], middles[stays], ends[stays], ranks[stays]
        rows, counts = rows[goes_on], counts[goes_on] - 1
    return cuts
