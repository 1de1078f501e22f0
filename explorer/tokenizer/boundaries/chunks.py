"""Texts that are each tokenized by themselves, laid end to end as UTF-8."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Bools, Ints, Points, char_edges, code_points, concatenated, edges_of
from explorer.tokenizer.boundaries.cuts import Cuts, Excerpt


@dataclass(frozen=True, eq=False)
class Chunks:
    data: bytes
    byte_edges: Ints  # chunk i is data[byte_edges[i] : byte_edges[i + 1]], and is never empty
    after_cut: Bools  # whether it followed a cut. Always false for a tokenizer that needs no context prefix

    @classmethod
    def of(cls, texts: Iterable[str]) -> Chunks:
        """Each that is not empty, as a document of its own."""
        parts = [text.encode() for text in texts if text]
        return cls(b"".join(parts), edges_of(np.fromiter(map(len, parts), np.int64)), np.zeros(len(parts), bool))

    @classmethod
    def join(cls, parts: Sequence[Chunks]) -> Chunks:
        lengths = concatenated(np.diff(part.byte_edges) for part in parts)
        after_cut = np.concatenate([np.empty(0, bool), *(part.after_cut for part in parts)])
        return cls(b"".join(part.data for part in parts), edges_of(lengths), after_cut)

    def __len__(self) -> int:
        return len(self.after_cut)

    def __iter__(self) -> Iterator[str]:
        return iter([self.data[start:end].decode() for start, end in pairwise(self.byte_edges.tolist())])

    @property
    def utf8(self) -> NDArray[np.uint8]:
        return np.frombuffer(self.data, np.uint8)

    @cached_property
    def text(self) -> str:
        return self.data.decode()

    @cached_property
    def points(self) -> Points:
        return code_points(self.text)

    @cached_property
    def edges(self) -> Ints:
        """As `byte_edges`, in the text."""
        return self.byte_edges if self.data.isascii() else char_edges(self.utf8).searchsorted(self.byte_edges)

    def excerpts(self, cuts: Cuts) -> list[Excerpt]:
        spans = zip(pairwise(self.edges.tolist()), self.after_cut.tolist(), strict=True)
        return [cuts.excerpt(self.text, start, end, after_cut) for (start, end), after_cut in spans]

    def in_context(self, cuts: Cuts) -> tuple[Chunks, Bools]:
        """As `excerpts`, all at once; and which of them have the context prefix."""
        if not self.after_cut.any():
            return self, self.after_cut
        starts = self.byte_edges[:-1]
        is_prefixed = self.after_cut & np.isin(self.utf8[starts], [ord(each) for each in cuts.prefixed_separators])
        data = np.insert(self.utf8, starts[is_prefixed], ord(cuts.context_prefix)).tobytes()
        return Chunks(data, self.byte_edges + edges_of(is_prefixed), np.zeros(len(self), bool)), is_prefixed

    def owners(self, positions: Ints) -> Ints:
        """The chunk in which each position in the text lies."""
        return self.edges[1:-1].searchsorted(positions, side="right") if len(positions) else positions

    def only(self, is_chosen: Bools) -> Chunks:
        lengths = np.diff(self.byte_edges)
        data = self.utf8[is_chosen.repeat(lengths)].tobytes()
        return Chunks(data, edges_of(lengths[is_chosen]), self.after_cut[is_chosen])

    def groups(self, size: int) -> Iterator[tuple[Chunks, slice]]:
        """Runs of chunks that hold at most about `size` bytes each, with their places among these."""
        even_steps = np.linspace(0, len(self.data), -(-len(self.data) // size) + 1).astype(np.int64)
        for first, last in pairwise(np.unique(self.byte_edges.searchsorted(even_steps)).tolist()):
            edges = self.byte_edges[first : last + 1]
            yield (
                Chunks(self.data[edges[0] : edges[-1]], edges - edges[0], self.after_cut[first:last]),
                slice(first, last),
            )
