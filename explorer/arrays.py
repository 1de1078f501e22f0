"""Small operations on numpy arrays of positions, spans and code points."""

from collections.abc import Iterable

import numpy as np
import regex
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Points = NDArray[np.uint32]


def code_points(text: str) -> Points:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def is_blank(codes: Points | np.ndarray) -> Bools:
    """Which code points or bytes are ASCII whitespace."""
    blank: Bools = (codes == 32) | ((codes >= 9) & (codes <= 13))
    return blank


def distinct_characters(points: Points) -> str:
    is_present = np.zeros(int(points.max(initial=0)) + 1, bool)
    is_present[points] = True
    return np.flatnonzero(is_present).astype("<u4").tobytes().decode("utf-32-le")


def in_class(points: Points, character_class: str) -> Bools:
    """Which code points belong to a class of the `regex` module. Each distinct one is tested once."""
    is_member = np.ones(int(points.max(initial=0)) + 1, bool)
    is_member[code_points(regex.sub(f"(?V1){character_class}+", "", distinct_characters(points)))] = False
    return is_member.take(points)


def covered(starts: Ints, ends: Ints, length: int) -> Bools:
    """For each character of a text, whether it lies in one of the spans."""
    depth = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return depth.cumsum()[:length] > 0


def spans(positions: Ints) -> list[tuple[int, int]]:
    """Sorted positions as (start, end) runs."""
    starts = positions[np.diff(positions, prepend=-2) != 1]
    ends = positions[np.diff(positions, append=-2) != 1] + 1
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def tallied(values: Ints) -> tuple[Ints, Ints]:
    """As `np.unique` with counts, and many times faster on values that are nearly sorted."""
    values = np.sort(values, kind="stable")
    firsts = np.flatnonzero(np.diff(values, prepend=values[:1] - 1))
    return values[firsts], np.diff(firsts, append=len(values))


def totals_by_key(keys: Ints, amounts: Ints) -> tuple[Ints, Ints]:
    """The distinct keys, sorted, and the sum of each one's amounts."""
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct, np.bincount(places, amounts).astype(np.int64)


def char_edges(utf8: NDArray[np.uint8]) -> Ints:
    """Where each character begins among the bytes, and where the last ends."""
    return np.append(np.flatnonzero(utf8 & 0xC0 != 0x80), len(utf8))


def points_before(utf8: NDArray[np.uint8], positions: Ints) -> Points:
    """The code point that ends at each of these positions in the bytes."""
    points = utf8[positions - 1].astype(np.uint32)
    unread = np.flatnonzero(points >= 0x80)
    points[unread] &= 0x3F
    for back in (1, 2, 3):
        byte = utf8[positions[unread] - 1 - back].astype(np.uint32)
        is_first = byte >= 0xC0  # it has fewer bits to give, the more bytes follow it
        points[unread] |= (byte & np.where(is_first, 0x3F >> back, 0x3F).astype(np.uint32)) << 6 * back
        unread = unread[~is_first]
    return points


def edges_of(lengths: NDArray[np.integer | np.bool_]) -> Ints:
    """Where parts of these lengths begin when laid end to end, and where the last ends."""
    edges = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=edges[1:])
    return edges


def sums(values: NDArray[np.integer | np.bool_], edges: Ints) -> Ints:
    """The sum from each edge to the next, of which the last is at the values' end. An empty range gives 0."""
    totals, is_filled = np.zeros(len(edges) - 1, np.int64), edges[:-1] < edges[1:]
    totals[is_filled] = np.add.reduceat(values, edges[:-1][is_filled], dtype=np.int64)
    return totals


def concatenated(parts: Iterable[Ints]) -> Ints:
    """As `np.concatenate`, which refuses an empty list."""
    return np.concatenate([np.empty(0, np.int64), *parts])
