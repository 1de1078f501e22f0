"""Encoded chunks, with their tokens tied to their words, and with what the pipeline took out of them."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.analysis.corpus.worker.encoded import Encoded
from explorer.analysis.whitespace import Recorded, destroyed, implies_spaces
from explorer.arrays import Bools, Ints, edges_of, is_blank
from explorer.tokenizer.pieces import Kind


class WordSpans(NamedTuple):
    """A word is what lies between spaces, tabs and line ends."""

    starts: Ints
    ends: Ints
    owners: Ints  # the chunk of each


class EncodedWords(Encoded):
    @cached_property
    def words(self) -> WordSpans:
        solid = ~is_blank(self.chunks.points)
        glued = np.concatenate([[False], solid[:-1] & solid[1:], [False]])
        glued[self.chunks.edges] = False
        starts = np.flatnonzero(solid & ~glued[:-1])
        return WordSpans(starts, np.flatnonzero(solid & ~glued[1:]) + 1, self.chunks.owners(starts))

    @cached_property
    def _erased(self) -> Ints:
        """Positions of the characters, other than whitespace, of which the normalizer leaves nothing."""
        points = self.chunks.points
        return np.flatnonzero((self._normalized.solid_bytes.take(points) == 0) & ~is_blank(points))

    def _doubts(self) -> Bools:
        doubtful = super()._doubts() | self._is_misspelled
        with_added_tokens = self.owners(np.flatnonzero(self.kinds >= Kind.ADDED.value))
        doubtful[np.intersect1d(self.chunks.owners(self._erased), with_added_tokens)] = True  # it may lie within one
        return doubtful

    @property
    def removed(self) -> Ints:
        """Positions of the characters that the pipeline took out on purpose, apart from whitespace."""
        aligned = self._aligned_chars[self._aligned.removed(len(self._aligned_chars))]
        erased = self._erased[~self._doubtful[self.chunks.owners(self._erased)]]
        return np.concatenate([aligned[~is_blank(self.chunks.points[aligned])], erased])

    @property
    def destroyed_whitespace(self) -> Ints:
        """For each chunk, the spaces, tabs and line ends that its tokens do not record, unless lost or unknown."""
        spec, pieces = self.backend.spec, self._pieces
        recorded = Recorded(self._in_tokens(pieces.spaces), self._in_tokens(pieces.breaks))
        gone = np.concatenate([self.lost, self.unknown])
        return destroyed(self.chunks, recorded, gone, implies_spaces(spec.model.type, spec.spelling))

    @cached_property
    def word_of_token(self) -> Ints:
        """The word in which each token starts. One that is only whitespace gets the number after the last word."""
        counts = np.bincount(self.words.owners, minlength=len(self.chunks))
        no_word, solid_bytes = len(self.words.starts), self._pieces.solid_bytes.take(self.rows)
        word = np.where(counts > 0, edges_of(counts)[:-1], no_word).repeat(self.lengths)
        if (has_several := counts > 1).any():
            by_length = np.flatnonzero((has_several & ~self._doubtful).repeat(self.lengths))
            word[by_length] = self._words_by_length(by_length, solid_bytes)
            by_offset = has_several[self.owners(self._aligned_tokens)]
            starts = self._aligned_chars[self._aligned.starts[by_offset].clip(max=len(self._aligned_chars) - 1)]
            word[self._aligned_tokens[by_offset]] = self.words.ends.searchsorted(starts, side="right")
        word[solid_bytes == 0] = no_word
        return word

    def _words_by_length(self, tokens: Ints, solid_bytes: Ints) -> Ints:
        """Where tokens spell their chunk, the solid bytes before a token show how far into the text it is."""
        before_token = edges_of(solid_bytes)
        before_char = edges_of(self._normalized.solid_bytes.take(self.chunks.points))
        shift = before_char[self.chunks.edges] - before_token[self.token_edges]
        return before_char[self.words.ends].searchsorted(
            before_token[tokens] + shift[self.owners(tokens)], side="right"
        )

    @cached_property
    def tokens_in_word(self) -> Ints:
        return np.bincount(self.word_of_token, minlength=len(self.words.starts) + 1)[:-1]
