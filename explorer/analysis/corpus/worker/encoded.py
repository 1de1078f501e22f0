"""Chunks as tokens, tied to the text only as closely as each chunk needs.

They are all encoded without offsets first. Only the doubtful ones, in which a character may be lost or unknown, are
then aligned as `segment` would align them. A subclass that needs to know more has more doubts.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.corpus.worker.spelled import Spelled, character_table, piece_table
from explorer.arrays import Bools, Ints, concatenated, edges_of, is_blank, sums
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.aligning import may_drop
from explorer.tokenizer.backend.batches import align_each
from explorer.tokenizer.backend.library import Backend, Tokens
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.components import UnicodeForm
from explorer.tokenizer.pieces import Kind, in_byte_alphabet, space_mark_of


class Encoded:
    def __init__(self, backend: Backend, chunks: Chunks, tokens: Tokens | None) -> None:
        self.backend, self.chunks, self.table = backend, chunks, piece_table(backend)
        aligned = None
        if tokens is None:  # the library raises, so take the tokens that `segment` shows
            aligned = align_each(backend, chunks)
            tokens = aligned.ids, np.bincount(chunks.owners(aligned.starts), minlength=len(chunks))
        self.ids, self.lengths = tokens
        self.token_edges, self.rows = edges_of(self.lengths), self.table.rows(self.ids)
        self.kinds = self.table.kinds.take(self.rows)

        self._doubtful = np.ones(len(chunks), bool) if aligned else self._doubts()
        # The doubtful chunks' alignment, and where its characters and tokens are among all the chunks'.
        self._aligned, self._aligned_chars, self._aligned_tokens = (
            Alignment.join([]),
            concatenated([]),
            concatenated([]),
        )
        if self._doubtful.any():
            self._aligned = aligned or align_each(backend, chunks.only(self._doubtful))
            self._aligned_chars = np.flatnonzero(self._doubtful.repeat(np.diff(chunks.edges)))
            self._aligned_tokens = np.flatnonzero(self._doubtful.repeat(self.lengths))
            self.kinds[self._aligned_tokens] = self._aligned.kinds  # an unknown token that was typed out is special

    def owners(self, tokens: Ints) -> Ints:
        """The chunk of the token at each of these places."""
        return self.token_edges[1:-1].searchsorted(tokens, side="right")

    def uses(self, repeats: Ints) -> Ints:
        """For each row of the table, if each chunk occurs so often."""
        weights = None if (repeats == 1).all() else repeats.astype(float).repeat(self.lengths)
        return np.bincount(self.rows, weights, len(self.table.ids)).astype(np.int64)

    def _in_tokens(self, column: NDArray[np.integer | np.bool_]) -> Ints:
        """For each chunk, the sum of one of the table's columns over its tokens."""
        return sums(column.take(self.rows), self.token_edges)

    @cached_property
    def _pieces(self) -> Spelled:
        return self.table.spelled(self.rows)

    @cached_property
    def _normalized(self) -> Spelled:
        return character_table(self.backend).spelled(self.chunks.points)

    @cached_property
    def _is_misspelled(self) -> Bools:
        """Whether a chunk's tokens spell anything but its normalized characters, apart from whitespace."""
        expected = sums(self._normalized.fingerprints.take(self.chunks.points), self.chunks.edges)
        differs: Bools = self._in_tokens(self._pieces.fingerprints) != expected
        return differs

    def _differs_in_spaces(self) -> Bools:
        differs: Bools = self._in_tokens(self._pieces.spaces) != sums(self.chunks.utf8 == 32, self.chunks.byte_edges)
        return differs

    def _differs_in_breaks(self) -> Bools:
        is_break = is_blank(self.chunks.utf8) & (self.chunks.utf8 != 32)
        differs: Bools = self._in_tokens(self._pieces.breaks) != sums(is_break, self.chunks.byte_edges)
        return differs

    def _doubts(self) -> Bools:
        doubtful = np.zeros(len(self.chunks), bool)
        doubtful[self.owners(np.flatnonzero(self.kinds == Kind.UNKNOWN.value))] = True
        if may_drop(self.backend.spec, self.chunks.data):
            doubtful |= self._is_misspelled | self._may_drop_whitespace() | character_table(self.backend).inserts_text
        return doubtful

    def _may_drop_whitespace(self) -> Bools:
        """Fingerprints do not show that."""
        spec, spelling = self.backend.spec, self.backend.spec.spelling
        if outline(self.backend).offset_rules.drops_spaces and not spelling.space_mark:
            return np.zeros(len(self.chunks), bool)  # none reaches the model
        space = spelling.space_mark or " "
        space_piece = in_byte_alphabet(space.encode()) if spelling.byte_level else space
        if space_piece in spec.vocab and not spelling.prefix + spelling.suffix and self._marks_every_space():
            return self._differs_in_breaks()
        may_insert = bool(spelling.space_mark) or not all(isinstance(step, UnicodeForm) for step in spec.normalizers)
        return self._differs_in_spaces() | self._differs_in_breaks() | may_insert

    def _marks_every_space(self) -> bool:
        """A Replace may leave a space unmarked that a later normalizer puts in."""
        spec = self.backend.spec
        marks = [index for index, step in enumerate(spec.before_model) if space_mark_of(step)]
        return not marks or marks[-1] >= len(spec.normalizers) - 1

    @cached_property
    def lost(self) -> Ints:
        """Positions of the characters dropped or refused for want of a piece."""
        return self._aligned_chars[self._aligned.lost]

    @cached_property
    def unknown(self) -> Ints:
        """Positions of the characters that became the unknown token."""
        return self._aligned_chars[self._aligned.unknown(len(self._aligned_chars))]
