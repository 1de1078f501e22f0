"""Byte-pair encoding (BPE), as in GPT-2 and Llama: a word becomes tokens by the merges that training learned."""

from collections.abc import Iterator
from itertools import pairwise

Pair = tuple[str, str]


def merge_steps(word: str, merges: list[Pair]) -> Iterator[list[str]]:
    """The word's pieces at the start, and after each merge. A merge's rank is its place in `merges`."""
    ranks = {pair: rank for rank, pair in enumerate(merges)}
    pieces = list(word)
    while True:
        yield pieces
        candidates = [(ranks[pair], place) for place, pair in enumerate(pairwise(pieces)) if pair in ranks]
        if not candidates:
            return
        _, place = min(candidates)  # the lowest rank; where that pair occurs twice, the leftmost
        pieces = [*pieces[:place], pieces[place] + pieces[place + 1], *pieces[place + 2 :]]


def encode(word: str, merges: list[Pair]) -> list[str]:
    *_, last_step = merge_steps(word, merges)
    return last_step


if __name__ == "__main__":
    for step in merge_steps("lowest", [("e", "s"), ("es", "t"), ("l", "o"), ("lo", "w")]):
        print(*step)
