"""A corpus as its distinct chunks between safe cuts. Most chunks are words, and most words repeat."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer import limits
from explorer.arrays import Ints, concatenated, edges_of, sums
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.cuts import Cuts

_STRETCH_BYTES = 2**17


@dataclass(frozen=True, eq=False)
class SplitText:
    chunks: Chunks
    order: NDArray[np.int32]  # which of them the text is made of, in turn
    document_ends: Ints  # positions in `order`

    @cached_property
    def repeats(self) -> Ints:
        """How often each chunk occurs."""
        return np.bincount(self.order, minlength=len(self.chunks))

    @property
    def document_edges(self) -> Ints:
        """Around each document that ends here, and then around the unfinished rest."""
        return np.concatenate([[0], self.document_ends, [len(self.order)]])

    def per_document(self, per_chunk: NDArray[np.integer | np.bool_]) -> Ints:
        return sums(per_chunk[self.order], self.document_edges)


class Splitter:
    """Takes documents that lie end to end, a batch at a time. A batch's last document need not be finished."""

    def __init__(self, cuts: Cuts, tokenizer_name: str, by_word: bool = True) -> None:
        """Without `by_word`, only long documents are cut, and repeats are not looked for."""
        self._cuts, self._tokenizer_name, self._by_word = cuts, tokenizer_name, by_word
        self._tail, self._tail_follows_cut = b"", False  # what lies after the last cut so far
        self._waiting: list[Chunks] = []
        self._document_ends: list[Ints] = []

    @property
    def waiting_bytes(self) -> int:
        """Roughly the memory that what has been added takes."""
        return sum(len(each.data) + 12 * len(each) for each in self._waiting) + 24 * sum(map(len, self._document_ends))

    def add(self, data: bytes, document_ends: Ints) -> None:
        data, document_ends = self._tail + data, document_ends + len(self._tail)
        after_cut = np.zeros(len(data) + 1, bool)
        after_cut[self._cuts.positions(data) if self._by_word else self._few_cuts(data, document_ends)] = True
        is_edge = after_cut.copy()
        is_edge[0], after_cut[0] = True, self._tail_follows_cut
        is_edge[document_ends], after_cut[document_ends] = True, False
        edges = np.flatnonzero(is_edge)
        self._tail, self._tail_follows_cut = data[edges[-1] :], bool(after_cut[edges[-1]])
        self._check_lengths(data, np.append(edges, len(data)))

        self._document_ends.append(edges.searchsorted(document_ends) + sum(map(len, self._waiting)))
        follows_cut = after_cut[edges[:-1]] if self._cuts.prefixed else np.zeros(len(edges) - 1, bool)
        self._waiting.append(Chunks(data[: edges[-1]], edges, follows_cut))

    def _few_cuts(self, data: bytes, document_ends: Ints) -> Ints:
        """The last of each stretch in which no document ends."""
        starts = np.setdiff1d(np.arange(0, len(data), _STRETCH_BYTES), document_ends // _STRETCH_BYTES * _STRETCH_BYTES)
        stretches = (data[start : start + _STRETCH_BYTES] for start in starts)
        whole = (each.lstrip(bytes(range(0x80, 0xC0))) for each in stretches)  # one may begin within a character
        ends = np.minimum(starts + _STRETCH_BYTES, len(data))
        return concatenated(
            end - len(each) + self._cuts.positions(each)[-1:] for end, each in zip(ends, whole, strict=True)
        )

    def _check_lengths(self, data: bytes, edges: Ints) -> None:
        for index in np.flatnonzero(np.diff(edges) > limits.TEXT_CHARS):
            if len(data[edges[index] : edges[index + 1]].decode()) > limits.TEXT_CHARS:
                what = f"A part that {self._tokenizer_name} cannot cut without changing its tokens"
                raise limits.over_limit(what, limits.TEXT_CHARS, "characters", "Divide it into shorter documents.")

    def take(self) -> SplitText:
        """All that has been added since the last call, as far as its last cut."""
        parts, document_ends = self._waiting, concatenated(self._document_ends)
        self._waiting, self._document_ends = [], []
        if self._by_word and any(map(len, parts)):
            return SplitText(*_distinct(parts), document_ends)
        lengths = concatenated(np.diff(each.byte_edges) for each in parts)
        after_cut = np.concatenate([np.empty(0, bool), *(each.after_cut for each in parts)])
        chunks = Chunks(b"".join(each.data for each in parts), edges_of(lengths), after_cut)
        return SplitText(chunks, np.arange(len(chunks), dtype=np.int32), document_ends)


def _distinct(parts: list[Chunks]) -> tuple[Chunks, NDArray[np.int32]]:
    """By Arrow's dictionary encoding. Raw buffers go in and out, since its other conversions import pandas."""
    import pyarrow as pa  # slow to import, and only a corpus needs it

    def array(kind: Any, length: int, *buffers: object) -> Any:
        return pa.Array.from_buffers(kind, length, [None, *map(pa.py_buffer, buffers)])

    texts = pa.chunked_array([array(pa.large_binary(), len(each), each.byte_edges, each.data) for each in parts])
    encoded = texts.dictionary_encode().chunks
    order = np.concatenate([np.frombuffer(each.indices.buffers()[1], np.int32, len(each)) for each in encoded])
    distinct, after_cut = encoded[-1].dictionary, np.concatenate([each.after_cut for each in parts])
    if after_cut.any():  # the same characters then give other tokens at the start of a document
        keys = 2 * order + after_cut  # a chunk's number, then a bit
        is_used = np.zeros(2 * len(distinct), bool)
        is_used[keys] = True
        used, order = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1)[keys]
        distinct, after_cut = distinct.take(array(pa.int64(), len(used), used // 2)), used % 2 == 1
    _, offsets, data = distinct.buffers()
    edges = np.frombuffer(offsets, np.int64, len(distinct) + 1)
    return Chunks(data[: edges[-1]].to_pybytes(), edges, after_cut[: len(distinct)]), order
