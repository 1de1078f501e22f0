"""Where a tokenizer splits a text, in a form that can be compared with another tokenizer's.

A boundary is one number: a position in the text times PLACES, plus a place at that position. Place 0 is just before
the character there, and the others are inside it, as between its bytes.
"""

from functools import lru_cache

import numpy as np

from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Bools, Ints, covered
from explorer.tokenizer.alignment import Alignment

PLACES = 256
_BETWEEN_BYTES = 4  # places below this count the bytes of the character so far
_GAP, _INSERTED = 200, 201


def boundaries(segmentation: Segmentation, is_space: Bools) -> Ints:
    """Sorted. Each token has one, and so has each run that is in no token, apart from whitespace."""
    tokens, length = segmentation.alignment, len(segmentation.text)
    starts, ends = tokens.starts, tokens.ends
    reached = np.maximum.accumulate(np.concatenate([[0], ends]))[:-1]  # by the tokens before
    places = np.zeros(len(starts), np.int64)
    if (inside := starts < reached).any():
        places[inside] = _places_inside(tokens, inside)[inside]
    places[starts == ends] = _INSERTED

    in_token = covered(starts, ends, length)
    if in_token.all():
        return _distinct(starts * PLACES + places)

    # A dropped space goes with the next token, so `the`, `Ġthe` and `▁the` start alike.
    after_last_kept = np.where(is_space & ~in_token, 0, np.arange(1, length + 1))
    moved_back = np.concatenate([[0], np.maximum.accumulate(after_last_kept)])
    in_gap = ~in_token & ~is_space
    gaps = np.flatnonzero(in_gap & ~np.concatenate([[False], in_gap[:-1]]))
    return _distinct(np.concatenate([moved_back[starts] * PLACES + places, moved_back[gaps] * PLACES + _GAP]))


def _distinct(found: Ints) -> Ints:
    """Sorted, with a repeat moved on to the next free place."""
    steps = np.arange(len(found))
    return np.maximum.accumulate(np.sort(found, kind="stable") - steps) + steps


def _places_inside(tokens: Alignment, inside: Bools) -> Ints:
    """For tokens that begin part way through a character: how far through it."""
    sizes, last_char_starts, continues = tokens.per_token(_shape)
    byte_ends = sizes.cumsum()
    byte_starts = byte_ends - sizes

    # Between a character's bytes, count from its first byte.
    char_starts = np.maximum.accumulate(np.where(last_char_starts >= 0, byte_starts + last_char_starts, 0))
    into_char = byte_starts - np.concatenate([[0], char_starts[:-1]])
    # A normalizer made several characters of one, as of ﬃ. Count from the token in which it began.
    since_first = byte_starts - np.maximum.accumulate(np.where(inside, 0, byte_starts))
    between_bytes, between_chars = into_char.clip(1, _BETWEEN_BYTES - 1), _BETWEEN_BYTES + since_first
    places: Ints = np.where(continues, between_bytes, between_chars.clip(max=_GAP - 1))
    return places


@lru_cache(50_000)
def _shape(data: bytes) -> tuple[int, int, bool]:
    """A piece's size, where its last character begins (-1 if none does), and whether it begins inside a character."""
    is_continuation = [byte & 0xC0 == 0x80 for byte in data]
    last_char_start = max((index for index, each in enumerate(is_continuation) if not each), default=-1)
    return len(data), last_char_start, any(is_continuation[:1])
