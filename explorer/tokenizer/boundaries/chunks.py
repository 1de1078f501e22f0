"""A corpus as its distinct chunks between safe cuts. Most chunks are words, and most words repeat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Bools, Ints, code_points, edges_of
from explorer.tokenizer.boundaries.cuts import Cuts, Excerpt


@dataclass(frozen=True, eq=False)
class Chunks:
    """Texts that are each tokenized by themselves, laid end to end."""

    text: str
    edges: Ints  # chunk i is text[edges[i] : edges[i + 1]], and is never empty
    after_cut: Bools  # whether it followed a cut. Always false for a tokenizer that needs no context prefix

    def __len__(self) -> int:
        return len(self.after_cut)

    def __iter__(self) -> Iterator[str]:
        text = self.text
        return iter([text[start:end] for start, end in pairwise(self.edges.tolist())])

    def excerpts(self, cuts: Cuts) -> list[Excerpt]:
        spans = zip(pairwise(self.edges.tolist()), self.after_cut.tolist(), strict=True)
        return [cuts.excerpt(self.text, start, end, after_cut) for (start, end), after_cut in spans]

    def owners(self, positions: Ints) -> Ints:
        """The chunk in which each position lies."""
        return self.edges[1:-1].searchsorted(positions, side="right")

    def between(self, first: int, last: int) -> Chunks:
        edges = self.edges[first : last + 1]
        return Chunks(self.text[edges[0] : edges[-1]], edges - edges[0], self.after_cut[first:last])

    def take(self, chosen: Ints) -> Chunks:
        starts, ends = self.edges[chosen], self.edges[chosen + 1]
        text = "".join([self.text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)])
        return Chunks(text, edges_of(ends - starts), self.after_cut[chosen])

    def groups(self, chars: int) -> list[tuple[int, int]]:
        """Ranges of chunks that hold about `chars` characters each."""
        firsts = self.edges.searchsorted(np.arange(0, len(self.text), chars))
        return list(pairwise(sorted({*firsts.tolist(), len(self)})))


class Tail(NamedTuple):
    """What follows the last cut of a document that goes on in the next batch."""

    text: str = ""
    after_cut: bool = False


class ChunkedBatch(NamedTuple):
    chunks: Chunks  # the distinct ones
    order: NDArray[np.int32]  # which of them the text is made of, in turn
    document_ends: Ints  # positions in `order`
    tail: Tail


def split(cuts: Cuts, tail: Tail, text: str, document_ends: Ints) -> ChunkedBatch:
    """Cut documents that lie end to end, after the tail of the last batch. The last need not be finished."""
    text, document_ends = tail.text + text, document_ends + len(tail.text)
    points = code_points(text)
    is_edge, after_cut = np.zeros((2, len(text) + 1), bool)
    after_cut[cuts.positions(points)] = True
    is_edge[:] = after_cut
    after_cut[0] = tail.after_cut
    is_edge[0], is_edge[document_ends], after_cut[document_ends] = True, True, False
    edges = np.flatnonzero(is_edge)

    chunks, order = _distinct_chunks(points.data, edges)
    if cuts.prefixed:  # the same characters then give other tokens at the start of a document
        keys, order = distinct(2 * order.astype(np.int64) + after_cut[edges[:-1]])  # a chunk's number, then a bit
        chosen = chunks.take(keys // 2)
        chunks = Chunks(chosen.text, chosen.edges, keys % 2 == 1)
    tail = Tail(text[edges[-1] :], bool(after_cut[edges[-1]]))
    return ChunkedBatch(chunks, order, edges.searchsorted(document_ends), tail)


def _distinct_chunks(utf32: memoryview, edges: Ints) -> tuple[Chunks, NDArray[np.int32]]:
    (offsets, data), count, order = _dictionary("large_binary", len(edges) - 1, 4 * edges, utf32)
    distinct_edges = np.frombuffer(offsets, np.int64, count + 1) // 4
    text = str(memoryview(data)[: 4 * distinct_edges[-1]], "utf-32-le")
    return Chunks(text, distinct_edges, np.zeros(count, bool)), order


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
