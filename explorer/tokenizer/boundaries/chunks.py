"""A corpus as its distinct chunks between safe cuts. Most chunks are words, and most words repeat."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer import limits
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

    def check_lengths(self, tokenizer_name: str) -> None:
        if max(len(self.tail.text), int(np.diff(self.chunks.edges).max(initial=0))) > limits.TEXT_CHARS:
            what = f"A part that {tokenizer_name} cannot cut without changing its tokens"
            raise limits.over_limit(what, limits.TEXT_CHARS, "characters", "Divide it into shorter documents.")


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
        keys = 2 * order + after_cut[edges[:-1]]  # a chunk's number, then a bit
        is_used = np.bincount(keys) > 0
        used, order = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1)[keys]
        chunks = replace(chunks.take(used // 2), after_cut=used % 2 == 1)
    tail = Tail(text[edges[-1] :], bool(after_cut[edges[-1]]))
    return ChunkedBatch(chunks, order, edges.searchsorted(document_ends), tail)


def _distinct_chunks(utf32: memoryview, edges: Ints) -> tuple[Chunks, NDArray[np.int32]]:
    """By Arrow's dictionary encoding. Raw buffers go in and out, since its other conversions import pandas."""
    import pyarrow as pa  # only workers need it

    buffers = [None, pa.py_buffer(4 * edges), pa.py_buffer(utf32)]
    encoded = pa.Array.from_buffers(pa.large_binary(), len(edges) - 1, buffers).dictionary_encode()
    (_, offsets, data), count = encoded.dictionary.buffers(), len(encoded.dictionary)
    distinct_edges = np.frombuffer(offsets, np.int64, count + 1) // 4
    text = str(memoryview(data)[: 4 * distinct_edges[-1]], "utf-32-le")
    order = np.frombuffer(encoded.indices.buffers()[1], np.int32, len(edges) - 1)
    return Chunks(text, distinct_edges, np.zeros(count, bool)), order
