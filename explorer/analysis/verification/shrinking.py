"""Delta debugging: take parts out of a text for as long as it still shows a difference."""

from collections.abc import Callable
from itertools import combinations

Differing = Callable[[list[str]], list[int]]  # gives the places of those texts that show one
_EVERY_SPAN_UP_TO = 12
# A long text that needs all its length, as a rounding error may, is left at some thousands of characters.
_MOST_CHARS_A_TRY = 200_000


def shrunk(texts: list[str], differing: Differing) -> list[str]:
    """For each text, a part of it from which no character can be taken. All are tried together, round by round."""
    best = list(texts)
    sizes = [max(len(text) // 2, 1) for text in texts]  # of the parts to try next; 0 once a text is done
    while tries := {index: _tries(text, sizes[index]) for index, text in enumerate(best) if sizes[index]}:
        candidates = list(dict.fromkeys(each for options in tries.values() for each in options))
        shown = {candidates[place] for place in differing(candidates)}
        for index, options in tries.items():
            if shorter := min(filter(shown.__contains__, options), key=len, default=None):
                best[index], sizes[index] = shorter, min(sizes[index], max(len(shorter) // 2, 1))
            else:
                sizes[index] //= 2
    return best


def _tries(text: str, size: int) -> list[str]:
    starts = range(0, len(text), size)
    if len(starts) > 4 and len(starts) * len(text) > _MOST_CHARS_A_TRY:
        return []
    options = [text[start : start + size] for start in starts] + [
        text[:start] + text[start + size :] for start in starts
    ]
    if len(text) <= _EVERY_SPAN_UP_TO:
        options += [text[start:end] for start, end in combinations(range(len(text) + 1), 2)]
    return [each for each in options if 0 < len(each) < len(text)]
