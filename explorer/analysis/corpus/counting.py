"""Running totals over a corpus, batch by batch. The work on the text itself is done in workers."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from explorer import limits
from explorer.analysis.corpus.documents import SplitWord
from explorer.analysis.corpus.worker.tally import Tally, tally
from explorer.analysis.corpus.worker.words import split_and_size
from explorer.arrays import Ints, concatenated, sums, totals_by_key
from explorer.corpus.batches import Batch
from explorer.errors import about
from explorer.tokenizer.boundaries.chunks import ChunkedBatch, Tail
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pools import run_isolated
from explorer.workers.worker import Budget

# About a second of work, so that progress shows, cancelling is prompt and other visitors get their turn.
_CHARS_A_JOB = 1_300_000


class Splitter:
    """Cuts batches into chunks, for all the tokenizers that have the same safe cuts as this one."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self._tokenizer, self._tail = tokenizer, Tail()
        self.size: Counter[str] = Counter()

    def split(self, batch: Batch) -> tuple[ChunkedBatch, Ints]:
        """The batch's chunks, and how often each occurs."""
        budget = Budget(30, 1000 * limits.MB)
        job = (self._tokenizer.outline.cuts, self._tail, batch.data, batch.ends)
        parts, repeats, size = run_isolated("Splitting the corpus", budget, split_and_size, *job)
        self._tail = parts.tail
        self.size += size
        parts.check_lengths(self._tokenizer.name)
        return parts, repeats


class RunningCount:
    """One tokenizer's totals."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.totals: Counter[str] = Counter()
        self.worst_words: list[SplitWord] = []
        self.ids = self.uses = np.empty(0, np.int64)
        self.document_tokens = np.empty(0, np.int64)  # of those that ended in the last batch
        self._unfinished_tokens = 0

    def add(self, parts: ChunkedBatch, repeats: Ints) -> Iterator[float]:
        """Count a batch, yielding the share that is done after each job."""
        chunks, tallies = parts.chunks, []
        for first, last in chunks.groups(_CHARS_A_JOB):
            job = chunks.between(first, last), repeats[first:last], self.worst_words
            with about(self.tokenizer.name):
                found, self.worst_words = self.tokenizer.run(tally, *job, chars=len(job[0].text))
            tallies += found
            yield last / len(chunks)
        self.totals = sum((each.totals for each in tallies), self.totals)
        self._add_uses(tallies)

        lengths = concatenated(each.lengths for each in tallies)
        tokens = sums(lengths[parts.order], np.concatenate([[0], parts.document_ends, [len(parts.order)]]))
        tokens[0] += self._unfinished_tokens
        self.document_tokens, self._unfinished_tokens = tokens[:-1], tokens[-1]

    def _add_uses(self, tallies: list[Tally]) -> None:
        ids = np.concatenate([self.ids, *(each.ids for each in tallies)])
        self.ids, self.uses = totals_by_key(ids, np.concatenate([self.uses, *(each.uses for each in tallies)]))
