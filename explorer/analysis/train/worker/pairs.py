"""The library's trainer does what `algorithms/bpe_training.py` does, but hides its counts. A replay finds them.

The textbook way to train BPE counts all pairs afresh after each merge. But a merge changes only the pairs that
touch it: when `b c` merges in `a b c d`, the pairs `a b` and `c d` give way to `a bc` and `bc d`. Keeping a list of
where each pair stands makes a merge cost as much as it has occurrences, whatever the size of the corpus.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from heapq import heapify, heappop, heappush
from itertools import pairwise

import numpy as np

from explorer.analysis.train.records import Counts
from explorer.errors import ExplorerError

TOP_PAIRS = 6
IdPair = tuple[int, int]  # the ids of two neighbouring tokens
GAP = -1  # stands between words, so that no pair reaches from one into the next
ABSORBED = -2  # left behind by a token that was merged into its left neighbour


def replay(word_counts: Mapping[str, int], pieces: list[str], merges: list[IdPair]) -> Counts:
    id_of = {piece: token_id for token_id, piece in enumerate(pieces)}
    words = PairCounter(([id_of[symbol] for symbol in word], times) for word, times in word_counts.items())
    top = np.zeros((len(merges), TOP_PAIRS, 3), np.int64)
    tokens = [words.total]

    for step, (left, right) in enumerate(merges):
        commonest = words.commonest(TOP_PAIRS)
        if not commonest or commonest[0][0] != (left, right):
            cause = f"Merge {step + 1:,} is not of the commonest pair, so the library's counts cannot be shown."
            raise ExplorerError(cause, "Choose a smaller vocabulary.")
        top[step, : len(commonest)] = [(*pair, count) for pair, count in commonest]
        words.merge((left, right), id_of[pieces[left] + pieces[right]])
        tokens.append(words.total)

    return Counts(top, np.array(tokens))


class PairCounter:
    """All the words, laid end to end. A token keeps the place of its first symbol for as long as it lives."""

    def __init__(self, words: Iterable[tuple[Sequence[int], int]]) -> None:
        """Each word is its token ids, and how many times it occurs."""
        self.token_at = [GAP]
        self.times_at = [0]
        for ids, times in words:
            self.token_at += [*ids, GAP]
            self.times_at += [times] * (len(ids) + 1)
        self.before = array("i", range(-1, len(self.token_at) - 1))
        self.after = array("i", range(1, len(self.token_at) + 1))
        self.total = sum(times for token, times in zip(self.token_at, self.times_at, strict=True) if token != GAP)

        self._places: defaultdict[IdPair, array[int]] = defaultdict(partial(array, "i"))
        for place, pair in enumerate(pairwise(self.token_at)):
            if GAP not in pair:
                self._places[pair].append(place)
        self._counts = {pair: self._times(places) for pair, places in self._places.items()}
        # The commonest pair comes out first and, of equally common ones, the one with the lowest ids.
        self._queue = [(-count, pair) for pair, count in self._counts.items()]
        heapify(self._queue)

    def commonest(self, most: int) -> list[tuple[IdPair, int]]:
        """The commonest pairs, with their counts."""
        found: list[tuple[IdPair, int]] = []
        while self._queue and len(found) < most:
            queued, pair = heappop(self._queue)
            count = self._counts[pair]
            if count == -queued:
                found.append((pair, count))
            elif count:  # it has become rarer since it was queued
                heappush(self._queue, (-count, pair))
        for pair, count in found:
            heappush(self._queue, (-count, pair))
        return found

    def merge(self, pair: IdPair, merged: int) -> None:
        """Replace the pair by the new token `merged`, from left to right."""
        left, right = pair
        token_at, before, after = self.token_at, self.before, self.after
        places = []
        for place in self._places.pop(pair, ()):
            second = after[place]
            if token_at[place] == left and token_at[second] == right:  # or an earlier merge took one of them
                token_at[place], token_at[second] = merged, ABSORBED
                after[place] = after[second]
                before[after[second]] = place
                places.append(place)
        if places:
            self._recount(pair, merged, places)

    def _recount(self, pair: IdPair, merged: int, places: list[int]) -> None:
        """Hand the counts of the pairs that touched the merge over to the pairs that have taken their place."""
        left, right = pair
        token_at, before, after = self.token_at, self.before, self.after
        preceding, following = defaultdict(list), defaultdict(list)
        for place in places:
            preceding[token_at[before[place]]].append(before[place])
            following[token_at[after[place]]].append(place)
        for token, found in preceding.items():
            if token not in (GAP, merged):  # two new tokens side by side are one pair, which is counted below
                self._hand_over((token, left), (token, merged), found)
        for token, found in following.items():
            if token != GAP:
                self._hand_over((right, left if token == merged else token), (merged, token), found)
        self._counts[pair] = 0
        self.total -= self._times(places)

    def _hand_over(self, old: IdPair, new: IdPair, places: list[int]) -> None:
        count = self._times(places)
        self._counts[old] -= count
        self._counts[new], self._places[new] = count, array("i", places)
        heappush(self._queue, (-count, new))

    def _times(self, places: Iterable[int]) -> int:
        """How often these places occur in the corpus."""
        return sum(map(self.times_at.__getitem__, places))
