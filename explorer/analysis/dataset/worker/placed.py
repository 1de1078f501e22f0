"""Distinct chunks as tokens that know their place, mostly without asking the library for offsets."""

from functools import cached_property

import numpy as np

from explorer.analysis.corpus.worker.encoded import Encoded
from explorer.arrays import Bools, Ints, char_edges, edges_of, sums
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.pieces import Kind


class EncodedRows(Encoded):
    @property
    def token_ids(self) -> Ints:
        return self.ids[self.places]

    @property
    def token_kinds(self) -> Ints:
        """A typed unknown token is a special one, which only its alignment shows."""
        kinds = self.kinds[self.places]
        kinds[self._aligned_tokens] = self._aligned.kinds
        return kinds

    @property
    def specials(self) -> Ints:
        """Their places among all tokens."""
        return np.flatnonzero(self.token_kinds == Kind.SPECIAL)


class PlacedTokens(EncodedRows):
    """Where a chunk's pieces have just its bytes, their lengths give their offsets."""

    def _doubts(self) -> Bools:
        written, spelled = self._written, self._spelled
        byte_counts = sums(self._byte_counts(), edges_of(self.lengths))
        differs = (written.spaces != spelled.spaces) | (written.breaks != spelled.breaks)
        doubtful: Bools = super()._doubts() | differs | (byte_counts != np.diff(self._byte_edges()))
        return doubtful | outline(self.backend).offset_rules.drops_spaces

    def _byte_counts(self) -> Ints:
        return np.fromiter(map(len, self.pieces), np.int64)[self.places]

    def _byte_edges(self) -> Ints:
        return self._char_starts[self.chunks.edges]

    @cached_property
    def _char_starts(self) -> Ints:
        """In the bytes, with their end."""
        return char_edges(np.frombuffer(self.chunks.text.encode(), np.uint8))

    def offsets(self) -> tuple[Ints, Ints]:
        """Each token's start and end in its own chunk."""
        running = edges_of(self._byte_counts())
        shift = (self._byte_edges()[:-1] - running[edges_of(self.lengths)[:-1]])[self.owners]
        starts = self._char_starts.searchsorted(running[:-1] + shift, side="right") - 1
        ends = self._char_starts.searchsorted(running[1:] + shift)
        chunk_starts = self.chunks.edges[:-1]
        starts, ends = starts - chunk_starts[self.owners], ends - chunk_starts[self.owners]
        aligned_starts = edges_of(np.diff(self.chunks.edges) * self._doubtful)[self.owners[self._aligned_tokens]]
        starts[self._aligned_tokens] = self._aligned.starts - aligned_starts
        ends[self._aligned_tokens] = self._aligned.ends - aligned_starts
        return starts, ends
