"""The library's trainer does what `algorithms/bpe_training.py` does, but hides its counts. A replay finds them."""

from collections.abc import Mapping

import numpy as np

from explorer.analysis.train.records import Counts
from explorer.analysis.train.worker.pairs import IdPair, PairCounter
from explorer.errors import ExplorerError

TOP_PAIRS = 6


def replay(word_counts: Mapping[str, int], pieces: list[str], merges: list[IdPair]) -> Counts:
    id_of = {piece: token_id for token_id, piece in enumerate(pieces)}
    words = PairCounter(([id_of[symbol] for symbol in word], times) for word, times in word_counts.items())
    top = np.zeros((len(merges), TOP_PAIRS, 3), np.int64)
    tokens = [words.total]

    for step, (left, right) in enumerate(merges):
        commonest = words.commonest(TOP_PAIRS)
        if not commonest or commonest[0][0] != (left, right):
            raise ExplorerError(
                f"At merge {step + 1:,} the library chose another pair than the commonest, so its counts cannot be "
                "shown.",
                "Choose a smaller vocabulary.",
            )
        top[step, : len(commonest)] = [(*pair, count) for pair, count in commonest]
        words.merge((left, right), id_of[pieces[left] + pieces[right]])
        tokens.append(words.total)

    return Counts(top, np.array(tokens))
