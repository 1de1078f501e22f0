"""Distinct chunks as tokens, tied to the text only as closely as each chunk needs.

The library first encodes them all without offsets. Only the doubtful ones, whose tokens do not spell them, are then
aligned as `segment` would align them. A subclass that needs more offsets has more doubts.
"""

from functools import cached_property

import numpy as np

from explorer.analysis.corpus.worker.spelled import Spelled
from explorer.arrays import Bools, Ints, Points, code_points, edges_of, is_blank
from explorer.tokenizer.backend.aligning import may_drop
from explorer.tokenizer.backend.batches import align_each
from explorer.tokenizer.backend.library import Backend, Tokens
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.components import UnicodeForm
from explorer.tokenizer.pieces import Kind


class Encoded:
    def __init__(self, backend: Backend, chunks: Chunks, tokens: Tokens | None) -> None:
        self.backend, self.chunks = backend, chunks
        aligned = None
        if tokens:
            ids, self.lengths = tokens
        else:  # the library raises, so take the tokens that `segment` shows
            aligned = align_each(backend, chunks)
            ids, self.lengths = aligned.ids, np.bincount(chunks.owners(aligned.starts), minlength=len(chunks))
        # For each token, its chunk and its place among the distinct ids.
        self.owners = np.arange(len(chunks)).repeat(self.lengths)
        self.ids, self.places = np.unique(ids, return_inverse=True)
        pieces = backend.pieces(self.ids.tolist()).values()
        self.pieces, self.kinds = [piece.data for piece in pieces], np.array([piece.kind for piece in pieces], np.int64)

        self._of_pieces = Spelled.of_pieces(self.pieces)
        self._written = Spelled.of_chunks(chunks)
        self._spelled = self._of_pieces.joined(self.places, edges_of(self.lengths))
        self._doubtful = np.ones(len(chunks), bool) if aligned else self._doubts()
        self._aligned = aligned or align_each(backend, chunks.take(np.flatnonzero(self._doubtful)))
        # Where the characters and tokens of that alignment are among all the chunks'.
        self._aligned_chars = np.flatnonzero(self._doubtful.repeat(np.diff(chunks.edges)))
        self._aligned_tokens = np.flatnonzero(self._doubtful[self.owners])

    @cached_property
    def points(self) -> Points:
        return code_points(self.chunks.text)

    def _doubts(self) -> Bools:
        backend, written, spelled = self.backend, self._written, self._spelled
        doubtful: Bools = written.fingerprints != spelled.fingerprints
        doubtful[self.owners[(self.kinds == Kind.UNKNOWN)[self.places]]] = True
        if may_drop(backend.spec, self.chunks.text):
            # Fingerprints miss dropped whitespace, and dropped characters that the pipeline itself put in.
            doubtful |= (written.spaces != spelled.spaces) | (written.breaks != spelled.breaks)
            may_insert = not all(isinstance(step, UnicodeForm) for step in backend.spec.normalizers)
            doubtful |= may_insert or bool(backend.spec.spelling.space_mark)
        return doubtful

    @cached_property
    def lost(self) -> Ints:
        """Positions of the characters dropped or refused for want of a piece."""
        return self._aligned_chars[self._aligned.lost]

    @cached_property
    def unknown(self) -> Ints:
        """Positions of the characters that became the unknown token."""
        return self._aligned_chars[self._aligned.unknown(len(self._aligned_chars))]

    @property
    def unknown_tokens(self) -> Ints:
        """Their places among all tokens. One that is typed out in the text hides nothing, and is left out."""
        return self._aligned_tokens[np.flatnonzero(self._aligned.kinds == Kind.UNKNOWN)]

    @property
    def removed(self) -> Ints:
        """Positions of the characters that the pipeline took out on purpose, apart from whitespace."""
        positions = self._aligned_chars[self._aligned.removed(len(self._aligned_chars))]
        return positions[~is_blank(self.points[positions])]
