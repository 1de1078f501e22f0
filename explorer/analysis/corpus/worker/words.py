"""What a corpus holds, whichever tokenizer reads it. A word is what lies between spaces, tabs and line ends."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from explorer.arrays import Ints, Points, code_points, in_class, is_blank
from explorer.corpus.column_kinds import UNSPACED
from explorer.tokenizer.boundaries.chunks import ChunkedBatch, Chunks, Tail, split
from explorer.tokenizer.boundaries.cuts import Cuts


class WordSpans(NamedTuple):
    starts: Ints
    ends: Ints
    owners: Ints  # the chunk of each


def words_of(chunks: Chunks, points: Points) -> WordSpans:
    solid = ~is_blank(points)
    glued = np.concatenate([[False], solid[:-1] & solid[1:], [False]])
    glued[chunks.edges] = False
    starts = np.flatnonzero(solid & ~glued[:-1])
    return WordSpans(starts, np.flatnonzero(solid & ~glued[1:]) + 1, chunks.owners(starts))


def split_and_size(cuts: Cuts, tail: Tail, data: bytes, document_ends: Ints) -> tuple[ChunkedBatch, Ints, Counter[str]]:
    """A batch as chunks, how often each occurs, and how much text they come to."""
    parts = split(cuts, tail, data.decode(), document_ends)
    chunks = parts.chunks
    repeats = np.bincount(parts.order, minlength=len(chunks))
    points = code_points(chunks.text)
    size = {
        "chars": repeats @ np.diff(chunks.edges),
        "bytes": len(tail.text.encode()) + len(data) - len(parts.tail.text.encode()),
        "words": repeats[words_of(chunks, points).owners].sum(),
        "unspaced_chars": repeats[chunks.owners(np.flatnonzero(in_class(points, UNSPACED)))].sum(),
    }
    return parts, repeats, Counter({name: int(count) for name, count in size.items()})
