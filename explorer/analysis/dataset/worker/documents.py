"""A batch of documents as its distinct chunks, each of which is encoded once."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from explorer.analysis.dataset.worker.placed import EncodedRows, PlacedTokens
from explorer.arrays import Ints, concatenated, edges_of, sums
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.batches import encode_groups
from explorer.tokenizer.boundaries.chunks import ChunkedBatch

_CHARS_A_GROUP = 400_000


class EncodedBatch[T: EncodedRows]:
    def __init__(self, backend: Backend, parts: ChunkedBatch, kind: type[T]) -> None:
        self.backend, self.parts = backend, parts
        groups = [parts.chunks.between(*each) for each in parts.chunks.groups(_CHARS_A_GROUP)]
        self.groups = [kind(backend, *each) for each in zip(groups, encode_groups(backend, groups), strict=True)]
        self.lengths = concatenated(group.lengths for group in self.groups)
        self.ids = concatenated(group.token_ids for group in self.groups)
        self._edges = np.concatenate([[0], parts.document_ends, [len(parts.order)]])
        self.token_counts = self.per_document(self.lengths)

    def per_document(self, per_chunk: Ints) -> Ints:
        return sums(per_chunk[self.parts.order], self._edges)

    def first_ids(self, count: int) -> Iterator[Ints]:
        """Each document's first id, then its second and so on; -1 where it is shorter."""
        occurrence_edges, chunk_edges = edges_of(self.lengths[self.parts.order]), edges_of(self.lengths)
        for place in range(count):
            found, has_it = np.full(len(self.token_counts), -1), self.token_counts > place
            wanted = edges_of(self.token_counts)[:-1][has_it] + place
            occurrence = occurrence_edges.searchsorted(wanted, side="right") - 1
            found[has_it] = self.ids[chunk_edges[self.parts.order[occurrence]] + wanted - occurrence_edges[occurrence]]
            yield found

    def uses(self) -> tuple[Ints, Ints]:
        repeats = np.bincount(self.parts.order, minlength=len(self.lengths)).repeat(self.lengths)
        ids = np.unique(concatenated(group.ids for group in self.groups))
        places = concatenated(ids.searchsorted(group.ids)[group.places] for group in self.groups)
        return ids, np.bincount(places, repeats, len(ids)).astype(np.int64)


def in_order(documents: EncodedBatch[PlacedTokens]) -> Alignment:
    """All the batch's tokens, from those of its distinct chunks."""
    groups, order = documents.groups, documents.parts.order
    lengths = documents.lengths[order]
    token_starts, chunk_token_starts = edges_of(lengths)[:-1], edges_of(documents.lengths)[:-1]
    chosen = (chunk_token_starts[order] - token_starts).repeat(lengths)
    chosen += np.arange(len(chosen))

    def spread(values: Ints, kind: type[np.integer] = np.int32) -> Ints:
        """There are millions of tokens, and narrow integers save much of the time."""
        return cast(Ints, values.astype(kind)[chosen])

    shift = edges_of(np.diff(documents.parts.chunks.edges)[order])[:-1].astype(np.int32).repeat(lengths)
    offsets = [group.offsets() for group in groups]
    starts, ends = (spread(concatenated(each[side] for each in offsets)) + shift for side in (0, 1))
    kinds = spread(concatenated(group.token_kinds for group in groups), np.int8)
    pieces = documents.backend.pieces(np.unique(concatenated(group.ids for group in groups)).tolist())
    return Alignment(spread(documents.ids, np.uint32), starts, ends, kinds, concatenated([]), pieces)
