"""Distinct chunks as tokens that know their place, mostly without asking the library for offsets."""

from functools import cached_property

import numpy as np

from explorer.analysis.corpus.worker.encoded import Encoded
from explorer.arrays import Bools, Ints, char_edges, concatenated, edges_of, is_blank, sums
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.outlining import outline


class PlacedTokens(Encoded):
    """Where a chunk's pieces have just as many bytes as its characters, their lengths give their offsets."""

    def _doubts(self) -> Bools:
        chunks = self.chunks
        is_resized = self._normalized.solid_bytes.take(chunks.points) != np.diff(self._char_starts)
        has_resized = sums(is_resized & ~is_blank(chunks.points), chunks.edges) > 0
        differs = has_resized | self._is_misspelled | self._differs_in_spaces() | self._differs_in_breaks()
        doubtful: Bools = super()._doubts() | differs | outline(self.backend).offset_rules.drops_spaces
        return doubtful

    @cached_property
    def _char_starts(self) -> Ints:
        """In the bytes, with their end."""
        return char_edges(self.chunks.utf8)

    def alignment(self) -> Alignment:
        """With each token's start and end in its own chunk, and no pieces."""
        chunks, pieces = self.chunks, self._pieces
        running = edges_of(pieces.solid_bytes[self.rows] + pieces.spaces[self.rows] + pieces.breaks[self.rows])
        shift = (chunks.byte_edges - running[self.token_edges])[:-1].repeat(self.lengths)
        chunk_starts = chunks.edges[:-1].repeat(self.lengths)
        starts = self._char_starts.searchsorted(running[:-1] + shift, side="right") - 1 - chunk_starts
        ends = self._char_starts.searchsorted(running[1:] + shift) - chunk_starts
        aligned_starts = edges_of(np.diff(chunks.edges) * self._doubtful)[self.owners(self._aligned_tokens)]
        starts[self._aligned_tokens] = self._aligned.starts - aligned_starts
        ends[self._aligned_tokens] = self._aligned.ends - aligned_starts
        return Alignment(self.ids, starts, ends, self.kinds.astype(np.int64), concatenated([]), {})
