"""What is kept as a corpus streams by: the worst-split words, and the lengths and differences of documents."""

from collections import Counter
from itertools import permutations
from typing import NamedTuple

import numpy as np

from explorer.arrays import Ints
from explorer.corpus.batches import Batch

MOST_DIFFERENT = 20
_KEPT_CHARS = 10_000
_KEPT_BYTES = 4 * _KEPT_CHARS


class Document(NamedTuple):
    number: int  # from 1, counting empty ones too, so that it is the line's number in a text file
    tokens: tuple[int, ...]  # for each tokenizer
    text: str  # only the beginning of a very long one


class SplitWord(NamedTuple):
    text: str  # with the space before it, if it had one, since that changes its tokens
    pieces: list[str]


class Documents:
    def __init__(self, tokenizers: int) -> None:
        self.lengths: list[Counter[int]] = [Counter() for _ in range(tokenizers)]
        # For (a, b), the documents in which a takes the most tokens more than b.
        self.longer: dict[tuple[int, int], list[Document]] = {(a, b): [] for a, b in permutations(range(tokenizers), 2)}
        self._seen = 0
        self._unfinished = b""  # the beginning of the document in which the last batch stopped

    def add(self, batches: list[Batch], tokens: list[Ints]) -> None:
        """`tokens` has each tokenizer's count for each document that ends in the batches."""
        start = 0
        for batch in batches:
            self._add(batch, [counts[start : start + len(batch.ends)] for counts in tokens])
            start += len(batch.ends)

    def _add(self, batch: Batch, tokens: list[Ints]) -> None:
        for lengths, counts in zip(self.lengths, tokens, strict=True):
            values, documents = np.unique(counts[batch.filled], return_counts=True)
            lengths.update(dict(zip(values.tolist(), documents.tolist(), strict=True)))
        if self.longer:
            self._keep_most_different(batch, tokens)
        self._seen += len(batch.ends)

    def _keep_most_different(self, batch: Batch, tokens: list[Ints]) -> None:
        data = self._unfinished + batch.data
        edges = np.concatenate([[0], batch.ends + len(self._unfinished)])

        def document(index: int) -> Document:
            beginning = data[edges[index] : min(edges[index + 1], edges[index] + _KEPT_BYTES)]
            text = beginning.decode(errors="ignore")[:_KEPT_CHARS]
            return Document(self._seen + index + 1, tuple(int(counts[index]) for counts in tokens), text)

        for (a, b), kept in self.longer.items():
            excess = tokens[a] - tokens[b]
            to_beat = kept[-1].tokens[a] - kept[-1].tokens[b] if len(kept) == MOST_DIFFERENT else 0
            found = np.flatnonzero(excess > to_beat)
            kept += map(document, found[np.argsort(-excess[found], kind="stable")[:MOST_DIFFERENT]].tolist())
            kept.sort(key=lambda each: each.tokens[b] - each.tokens[a])
            del kept[MOST_DIFFERENT:]
        self._unfinished = data[edges[-1] : edges[-1] + _KEPT_BYTES]
