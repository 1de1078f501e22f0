"""What a corpus holds, whichever tokenizer reads it. A word is what lies between spaces, tabs and line ends."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.cuts import Cuts, Points, code_points, in_class, is_blank
from explorer.tokenizer.stretches import Split, Stretches, Tail, split

_SCRIPTS_WITHOUT_SPACES = "Han Hiragana Katakana Thai Lao Khmer Myanmar Tibetan Yi Tai_Tham Javanese Balinese"
UNSPACED = "[" + "".join(rf"\p{{Script={script}}}" for script in _SCRIPTS_WITHOUT_SPACES.split()) + "]"


class Words(NamedTuple):
    starts: Ints
    ends: Ints
    owners: Ints  # the stretch of each


def words_of(stretches: Stretches, points: Points) -> Words:
    solid = ~is_blank(points)
    glued = np.concatenate([[False], solid[:-1] & solid[1:], [False]])
    glued[stretches.edges] = False
    starts = np.flatnonzero(solid & ~glued[:-1])
    return Words(starts, np.flatnonzero(solid & ~glued[1:]) + 1, stretches.owners(starts))


def split_and_size(cuts: Cuts, tail: Tail, data: bytes, document_ends: Ints) -> tuple[Split, Ints, Counter[str]]:
    """A worker's job: a batch as stretches, how often each occurs, and how much text they come to."""
    parts = split(cuts, tail, data.decode(), document_ends)
    stretches = parts.stretches
    repeats = np.bincount(parts.order, minlength=len(stretches))
    points = code_points(stretches.text)
    size = {
        "chars": repeats @ np.diff(stretches.edges),
        "bytes": len(tail.text.encode()) + len(data) - len(parts.tail.text.encode()),
        "words": repeats[words_of(stretches, points).owners].sum(),
        "unspaced_chars": repeats[stretches.owners(np.flatnonzero(in_class(points, UNSPACED)))].sum(),
    }
    return parts, repeats, Counter({name: int(count) for name, count in size.items()})
