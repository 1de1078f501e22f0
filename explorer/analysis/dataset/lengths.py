"""How long a dataset's rows are, and what a maximum length does to them."""

from numbers import Integral
from typing import NamedTuple

import numpy as np

from explorer.arrays import Ints
from explorer.errors import ExplorerError

MOST_LENGTH = 10**9


def checked_length(max_length: object) -> int:
    if not isinstance(max_length, Integral) or not 0 < int(max_length) <= MOST_LENGTH:
        raise ExplorerError(f"max_length must be a whole number from 1 to {MOST_LENGTH:,}.")
    return int(max_length)


class Cutoff(NamedTuple):
    """Rows are cut on the right, and padded to `max_length`."""

    max_length: int
    rows_cut: int
    tokens_lost: int
    padding_tokens: int
    padding_share: float  # of all the positions that the model computes
    # Only for conversations. The second includes rows that had nothing to train on before.
    answers_cut: int | None
    rows_untrained: int | None


class Lengths(NamedTuple):
    """Of the rows that could be counted. The last two have only those with a mask, and -1 where it is all zeros."""

    tokens: Ints
    first_trained: Ints | None
    last_trained: Ints | None

    def percentile(self, percent: int) -> int:
        """The least length within which that many rows fit."""
        return int(np.percentile(self.tokens, percent, method="inverted_cdf"))

    def cut_at(self, max_length: int) -> Cutoff:
        excess, first, last = self.tokens.astype(np.int64) - max_length, self.first_trained, self.last_trained
        padding = int(-excess[excess < 0].sum())
        return Cutoff(
            max_length,
            rows_cut=int((excess > 0).sum()),
            tokens_lost=int(excess[excess > 0].sum()),
            padding_tokens=padding,
            padding_share=padding / max(max_length * len(excess), 1),
            answers_cut=None if last is None else int((last >= max_length).sum()),
            rows_untrained=None if first is None else int(((first < 0) | (first >= max_length)).sum()),
        )
