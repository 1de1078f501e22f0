"""A corpus as its distinct chunks between safe cuts. Most chunks are words, and most words repeat."""

from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer import limits
from explorer.arrays import Ints, concatenated, sums
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.cuts import Cuts

_BLOCK_BYTES = 2**17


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
        self._waiting: list[Future[SplitText]] = []
        self._thread = ThreadPoolExecutor(1)  # finds a batch's repeats while the next is read
        self.waiting_bytes = 0  # roughly the memory that what has been added takes

    def add(self, data: bytes, document_ends: Ints) -> None:
        chunks, document_ends = self._cut(self._tail + data, document_ends + len(self._tail))
        wait(self._waiting[-2:-1])
        self._waiting.append(self._thread.submit(_distinct if self._by_word else _as_they_are, chunks, document_ends))
        self.waiting_bytes += 2 * len(data) + 4 * len(chunks) + 24 * len(document_ends)

    def _cut(self, data: bytes, document_ends: Ints) -> tuple[Chunks, Ints]:
        after_cut = np.zeros(len(data) + 1, bool)
        after_cut[self._cuts.positions(data) if self._by_word else self._few_cuts(data, document_ends)] = True
        is_edge = after_cut.copy()
        is_edge[0], after_cut[0] = True, self._tail_follows_cut
        is_edge[document_ends], after_cut[document_ends] = True, False
        edges = np.flatnonzero(is_edge)
        self._tail, self._tail_follows_cut = data[edges[-1] :], bool(after_cut[edges[-1]])
        self._check_lengths(data, np.append(edges, len(data)))
        follows_cut = after_cut[edges[:-1]] if self._cuts.prefixed else np.zeros(len(edges) - 1, bool)
        return Chunks(data[: edges[-1]], edges, follows_cut), edges.searchsorted(document_ends)

    def _few_cuts(self, data: bytes, document_ends: Ints) -> Ints:
        """The last of each block in which no document ends."""
        starts = np.setdiff1d(np.arange(0, len(data), _BLOCK_BYTES), document_ends // _BLOCK_BYTES * _BLOCK_BYTES)
        blocks = (data[start : start + _BLOCK_BYTES] for start in starts)
        whole = (each.lstrip(bytes(range(0x80, 0xC0))) for each in blocks)  # one may begin within a character
        ends = np.minimum(starts + _BLOCK_BYTES, len(data))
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
        parts = [each.result() for each in self._waiting]
        self._waiting, self.waiting_bytes = [], 0
        if len(parts) == 1:
            return parts[0]
        together = _end_to_end(parts)
        del parts  # or the text would be held three times over
        distinct = _distinct(together.chunks, concatenated([]))
        return SplitText(distinct.chunks, distinct.order[together.order], together.document_ends)


def _end_to_end(parts: list[SplitText]) -> SplitText:
    order, document_ends, first_chunk, first_place = [np.empty(0, np.int32)], [], 0, 0
    for part in parts:
        order.append(first_chunk + part.order)
        document_ends.append(first_place + part.document_ends)
        first_chunk, first_place = first_chunk + len(part.chunks), first_place + len(part.order)
    return SplitText(Chunks.join([part.chunks for part in parts]), np.concatenate(order), concatenated(document_ends))


def _as_they_are(chunks: Chunks, document_ends: Ints) -> SplitText:
    return SplitText(chunks, np.arange(len(chunks), dtype=np.int32), document_ends)


def _distinct(chunks: Chunks, document_ends: Ints) -> SplitText:
    """By Arrow's dictionary encoding. Raw buffers go in and out, since its other conversions import pandas."""
    if not chunks:
        return _as_they_are(chunks, document_ends)
    import pyarrow as pa  # slow to import, and only a corpus needs it
    import pyarrow.compute as pc

    def array(kind: Any, length: int, *buffers: object) -> Any:
        return pa.Array.from_buffers(kind, length, [None, *map(pa.py_buffer, buffers)])

    texts = array(pa.large_binary(), len(chunks), chunks.byte_edges, chunks.data)
    # Arrow's own pool would keep hundreds of MB that it has no more use for.
    encoded = pc.dictionary_encode(texts, memory_pool=pa.system_memory_pool())
    distinct, order = encoded.dictionary, np.frombuffer(encoded.indices.buffers()[1], np.int32, len(chunks))
    after_cut = np.zeros(len(distinct), bool)
    if chunks.after_cut.any():  # the same characters then give other tokens at the start of a document
        keys = 2 * order + chunks.after_cut  # a chunk's number, then a bit
        is_used = np.zeros(2 * len(distinct), bool)
        is_used[keys] = True
        used, order = np.flatnonzero(is_used), (is_used.cumsum(dtype=np.int32) - 1).take(keys)
        distinct, after_cut = distinct.take(array(pa.int64(), len(used), used // 2)), used % 2 == 1
    _, offsets, data = distinct.buffers()
    edges = np.frombuffer(offsets, np.int64, len(distinct) + 1)
    return SplitText(Chunks(data[: edges[-1]].to_pybytes(), edges, after_cut), order, document_ends)
