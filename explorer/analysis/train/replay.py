"""How BPE learns its merges.

    1. Cut the corpus into words, and spell each word in the alphabet: one token a byte, or one a character.
    2. Count every pair of neighbouring tokens.
    3. Make the commonest pair a new token, and put it in the pair's place everywhere.
    4. Go back to 2, until the vocabulary is full.

The library's trainer does just this, but keeps its counts to itself. Replaying its merges brings them back.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from explorer.analysis.train.pairs import Pair, Words
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Ints

TOP_PAIRS = 6


class Counts(NamedTuple):
    top: Ints  # for each merge, the commonest pairs before it, as (left id, right id, count); spare rows are zero
    tokens: Ints  # the corpus's length in tokens at the start, and after each merge


def replay(word_counts: Mapping[str, int], pieces: list[str], merges: list[Pair]) -> Counts:
    id_of = {piece: token_id for token_id, piece in enumerate(pieces)}
    words = Words(([id_of[symbol] for symbol in word], times) for word, times in word_counts.items())
    top = np.zeros((len(merges), TOP_PAIRS, 3), np.int64)
    tokens = [words.total]

    for step, (left, right) in enumerate(merges):
        commonest = words.commonest(TOP_PAIRS)
        if not commonest or commonest[0][0] != (left, right):
            raise ExplorerError(
                f"At merge {step + 1:,} the library chose another pair than the commonest, so its counts cannot be "
                "shown. Choose a smaller vocabulary."
            )
        top[step, : len(commonest)] = [(*pair, count) for pair, count in commonest]
        words.merge((left, right), id_of[pieces[left] + pieces[right]])
        tokens.append(words.total)

    return Counts(top, np.array(tokens))
