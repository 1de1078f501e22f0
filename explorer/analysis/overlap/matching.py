"""Pair the tokens of two vocabularies by meaning. Each token has at most one partner."""

import numpy as np

from explorer.analysis.overlap.records import Lexicon
from explorer.arrays import Ints

SAME_MARKS = (
    "Tokens match if they stand for the same bytes in the same place in a word: “Ġthe”, “▁the” and WordPiece's “the” "
    "all start one, while “ing” and “##ing” continue one."
)
DIFFERENT_MARKS = (
    "These two do not mark the same edge of a word, so tokens match if they stand for the same bytes, wherever in a "
    "word they go. Where there is a choice, a marked token such as “the</w>” takes a marked partner such as “Ġthe”."
)


def match(first: Lexicon, second: Lexicon) -> tuple[Ints, Ints]:
    """The rows that match, in the order of the first's."""
    # A byte token comes last, so that `a` is paired with `a` before `<0x61>` is.
    rows = [np.argsort(each.is_fallback, kind="stable") for each in (first, second)]
    a, b = pair_up(first.meanings[rows[0]], second.meanings[rows[1]])
    found = [rows[0][a], rows[1][b]]
    if first.marks != second.marks:
        rows = [np.delete(rows[0], a), np.delete(rows[1], b)]
        a, b = pair_up(first.texts[rows[0]], second.texts[rows[1]])
        found = [np.append(found[0], rows[0][a]), np.append(found[1], rows[1][b])]
    order = np.argsort(found[0])
    return found[0][order], found[1][order]


def pair_up(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Positions of equal digests. Of repeated ones, the first goes with the first and the second with the second."""
    _, a, b = np.intersect1d(_made_distinct(first), _made_distinct(second), assume_unique=True, return_indices=True)
    order = np.argsort(a)
    return a[order], b[order]


def _made_distinct(digests: Ints) -> Ints:
    order = np.argsort(digests, kind="stable")
    in_order, places = digests[order], np.arange(len(digests))
    first_of_run = np.maximum.accumulate(np.where(in_order != np.roll(in_order, 1), places, 0))
    distinct = digests.copy()
    distinct[order] += places - first_of_run
    return distinct


def unmatched(rows: Ints, size: int) -> Ints:
    return np.delete(np.arange(size), rows)
