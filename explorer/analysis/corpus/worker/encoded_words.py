"""Encoded chunks, with their tokens tied to their words."""

from functools import cached_property

import numpy as np

from explorer.analysis.corpus.worker.encoded import Encoded
from explorer.analysis.corpus.worker.words import WordSpans, words_of
from explorer.analysis.whitespace import Recorded, destroyed, implies_spaces
from explorer.arrays import Bools, Ints, edges_of


class EncodedWords(Encoded):
    @cached_property
    def words(self) -> WordSpans:
        return words_of(self.chunks, self.points)

    @cached_property
    def word_counts(self) -> Ints:
        return np.bincount(self.words.owners, minlength=len(self.chunks))

    def _doubts(self) -> Bools:
        return super()._doubts() | (self.word_counts > 1)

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
