"""Distinct chunks as tokens, tied to the text only as closely as each chunk needs.

The library first encodes them all without offsets. Only the doubtful ones, whose tokens do not spell them or which
hold several words, are then aligned as `segment` would align them.
"""

from functools import cached_property

import numpy as np

from explorer.analysis.corpus.worker.spelled import Spelled
from explorer.analysis.corpus.worker.words import words_of
from explorer.analysis.whitespace import Recorded, destroyed, implies_spaces
from explorer.arrays import Bools, Ints, code_points, edges_of, is_blank
from explorer.tokenizer.backend.aligning import may_drop
from explorer.tokenizer.backend.batches import align_each
from explorer.tokenizer.backend.library import Backend, Tokens
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.pieces import Kind


class Encoded:
    def __init__(self, backend: Backend, chunks: Chunks, tokens: Tokens | None) -> None:
        self.backend, self.chunks = backend, chunks
        self.points = code_points(chunks.text)
        self.words = words_of(chunks, self.points)
        self.word_counts = np.bincount(self.words.owners, minlength=len(chunks))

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

    def _doubts(self) -> Bools:
        backend, written, spelled = self.backend, self._written, self._spelled
        doubtful: Bools = (written.fingerprints != spelled.fingerprints) | (self.word_counts > 1)
        doubtful[self.owners[(self.kinds == Kind.UNKNOWN)[self.places]]] = True
        if may_drop(backend.spec, self.chunks.text):
            # Fingerprints miss dropped whitespace, and dropped characters that the pipeline itself put in.
            doubtful |= (written.spaces != spelled.spaces) | (written.breaks != spelled.breaks)
            doubtful |= bool(backend.spec.normalizers or backend.spec.spelling.space_mark)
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

    @property
    def destroyed_whitespace(self) -> Ints:
        """For each chunk, the spaces, tabs and line ends that its tokens do not record, unless lost or unknown."""
        recorded, gone = Recorded(self._spelled.spaces, self._spelled.breaks), np.union1d(self.lost, self.unknown)
        are_implied = implies_spaces(self.backend.spec.model.type, self.backend.spec.spelling)
        return destroyed(self.chunks, self.points, recorded, gone, are_implied)

    @cached_property
    def word_of_token(self) -> Ints:
        """The word in which each token starts. One that is only whitespace gets the number after the last word."""
        word = edges_of(self.word_counts)[self.owners]
        shares = self.word_counts[self.owners[self._aligned_tokens]] > 1
        starts = self._aligned_chars[self._aligned.starts[shares].clip(max=len(self._aligned_chars) - 1)]
        word[self._aligned_tokens[shares]] = self.words.ends.searchsorted(starts, side="right")
        is_whitespace = (self._of_pieces.fingerprints == 0)[self.places]
        word[is_whitespace | (self.word_counts == 0)[self.owners]] = len(self.words.starts)
        return word

    @cached_property
    def tokens_in_word(self) -> Ints:
        return np.bincount(self.word_of_token, minlength=len(self.words.starts) + 1)[:-1]
