"""A corpus as its distinct stretches between safe cuts. Most stretches are words, and most words repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.cuts import Cuts, code_points

Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Stretches:
    """Texts that are each tokenized by themselves, laid end to end."""

    text: str
    edges: Ints  # stretch i is text[edges[i] : edges[i + 1]], and is never empty
    led: Bools  # whether it followed a cut, in a pipeline that needs a lead for that

    def __len__(self) -> int:
        return len(self.led)

    def __iter__(self) -> Iterator[str]:
        text = self.text
        return iter([text[start:end] for start, end in pairwise(self.edges.tolist())])

    def owners(self, positions: Ints) -> Ints:
        """The stretch in which each position lies."""
        return self.edges[1:-1].searchsorted(positions, side="right")

    def between(self, first: int, last: int) -> Stretches:
        edges = self.edges[first : last + 1]
        return Stretches(self.text[edges[0] : edges[-1]], edges - edges[0], self.led[first:last])

    def take(self, chosen: Ints) -> Stretches:
        starts, ends = self.edges[chosen], self.edges[chosen + 1]
        text = "".join([self.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
        return Stretches(text, edges_of(ends - starts), self.led[chosen])

    def groups(self, chars: int) -> list[tuple[int, int]]:
        """Ranges of stretches that hold about `chars` characters each."""
        firsts = self.edges.searchsorted(np.arange(0, len(self.text), chars))
        return list(pairwise(sorted({*firsts.tolist(), len(self)})))


class Tail(NamedTuple):
    """What follows the last cut of a document that goes on in the next batch."""

    text: str = ""
    after_cut: bool = False


class Split(NamedTuple):
    stretches: Stretches  # the distinct ones
    order: NDArray[np.int32]  # which of them the text is made of, in turn
    document_ends: Ints  # positions in `order`
    tail: Tail


def edges_of(lengths: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def split(cuts: Cuts, tail: Tail, text: str, document_ends: Ints) -> Split:
    """Cut documents that lie end to end, after the tail of the last batch. The last need not be finished."""
    text, document_ends = tail.text + text, document_ends + len(tail.text)
    points = code_points(text)
    is_edge, after_cut = np.zeros((2, len(text) + 1), bool)
    after_cut[cuts.positions(points)] = True
    is_edge[:] = after_cut
    after_cut[0] = tail.after_cut
    is_edge[0], is_edge[document_ends], after_cut[document_ends] = True, True, False
    edges = np.flatnonzero(is_edge)

    stretches, order = _distinct_stretches(points.data, edges)
    if any(cuts.leads.values()):  # the same characters then give other tokens at the start of a document
        keys, order = distinct(2 * order.astype(np.int64) + after_cut[edges[:-1]])
        chosen = stretches.take(keys // 2)
        stretches = Stretches(chosen.text, chosen.edges, keys % 2 == 1)
    tail = Tail(text[edges[-1] :], bool(after_cut[edges[-1]]))
    return Split(stretches, order, edges.searchsorted(document_ends), tail)


def _distinct_stretches(utf32: memoryview, edges: Ints) -> tuple[Stretches, NDArray[np.int32]]:
    (offsets, data), count, order = _dictionary("large_binary", len(edges) - 1, 4 * edges, utf32)
    distinct_edges = np.frombuffer(offsets, np.int64, count + 1) // 4
    text = str(memoryview(data)[: 4 * distinct_edges[-1]], "utf-32-le")
    return Stretches(text, distinct_edges, np.zeros(count, bool)), order


def distinct(values: Ints) -> tuple[Ints, NDArray[np.int32]]:
    """As `np.unique` with `return_inverse`, but unsorted, and ten times faster for it."""
    (data,), count, inverse = _dictionary("int64", len(values), values)
    return np.frombuffer(data, np.int64, count), inverse


def _dictionary(kind: str, length: int, *buffers: Any) -> tuple[list[Any], int, NDArray[np.int32]]:
    """Arrow's dictionary encoding: the buffers and number of the distinct values, and each value's place among them.

    Raw buffers go in and out, since Arrow's other conversions import pandas.
    """
    import pyarrow as pa  # only workers need it

    array = pa.Array.from_buffers(pa.type_for_alias(kind), length, [None, *map(pa.py_buffer, buffers)])
    encoded = array.dictionary_encode()
    places = np.frombuffer(encoded.indices.buffers()[1], np.int32, length)
    return encoded.dictionary.buffers()[1:], len(encoded.dictionary), places
