"""One tokenizer's running totals over a corpus. Whatever needs the tokenizer itself is done in workers."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from explorer.analysis.corpus.documents import SplitWord
from explorer.analysis.corpus.stretches import jobs_of
from explorer.analysis.corpus.worker.tally import tally
from explorer.arrays import concatenated, totals_by_key
from explorer.errors import about
from explorer.tokenizer.boundaries.splitting import SplitText
from explorer.tokenizer.handle import Tokenizer


class RunningCount:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self.totals: Counter[str] = Counter()
        self.worst_words: list[SplitWord] = []
        self.ids = self.uses = np.empty(0, np.int64)
        self.document_tokens = np.empty(0, np.int64)  # of those that ended in the last stretch
        self._unfinished_tokens = 0

    def add(self, text: SplitText) -> Iterator[float]:
        """Count a stretch, yielding the share that is done after each job."""
        lengths = []
        for chunks, repeats, share in jobs_of(text):
            with about(self.tokenizer.name):
                found = self.tokenizer.run(tally, chunks, repeats, self.worst_words, chars=len(chunks.data))
            lengths.append(found.lengths)
            self.totals, self.worst_words = self.totals + found.totals, found.worst_words
            self.ids, self.uses = totals_by_key(np.append(self.ids, found.ids), np.append(self.uses, found.uses))
            yield share
        tokens = text.per_document(concatenated(lengths))
        tokens[0] += self._unfinished_tokens
        self.document_tokens, self._unfinished_tokens = tokens[:-1], tokens[-1]
