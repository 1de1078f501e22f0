"""What `explorer.measure` found, and the tables that can be drawn from it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis.corpus.documents import MOST_DIFFERENT, Document, SplitWord
from explorer.analysis.corpus.metrics import CorpusFigures
from explorer.analysis.tables import DataFrame, data_frame
from explorer.arrays import Ints
from explorer.corpus.reading import Reading
from explorer.display import Displayable
from explorer.errors import ExplorerError


@dataclass(frozen=True, eq=False)
class Result:
    """One tokenizer on one corpus."""

    corpus: str
    tokenizer: str
    figures: CorpusFigures
    ids: Ints  # the distinct ones, the most used first
    uses: Ints
    lengths: Counter[int]  # tokens -> documents of that length
    worst_words: list[SplitWord]
    longer_than: dict[str, list[tuple[Document, int, int]]]  # other tokenizer -> documents, with ours and its tokens
    read: Reading


@dataclass(frozen=True, eq=False, repr=False)
class Measurement(Displayable, view="compare.corpus:measurement_body"):
    results: tuple[Result, ...]

    def __repr__(self) -> str:
        accounts = "".join(f"\n {corpus}: {reading}" for corpus, reading in self.read.items())
        return f"<Measurement of {', '.join(self.tokenizers)} on{accounts}>"

    @property
    def tokenizers(self) -> list[str]:
        return list(dict.fromkeys(result.tokenizer for result in self.results))

    @property
    def corpora(self) -> list[str]:
        return list(dict.fromkeys(result.corpus for result in self.results))

    @property
    def read(self) -> dict[str, Reading]:
        """For each corpus, the files, column and documents that were read, and what was skipped."""
        return {result.corpus: result.read for result in self.results}

    def on(self, corpus: str) -> Measurement:
        """The part that is about one corpus."""
        if corpus not in self.corpora:
            raise ExplorerError(f"There is no corpus {corpus!r} here.", f"Choose from: {', '.join(self.corpora)}.")
        return Measurement(tuple(result for result in self.results if result.corpus == corpus))

    def rows(self) -> list[CorpusFigures]:
        """The summary, as plain records."""
        return [each.figures.copy() for each in self.results]

    @cached_property
    def summary(self) -> DataFrame:
        """One row a corpus and tokenizer. `best` marks the fewest tokens among those that keep the text."""
        return data_frame(self.rows())

    @property
    def frequencies(self) -> DataFrame:
        """Each id that was used, with its rank and number of uses."""
        return self._stacked(lambda each: {"rank": np.arange(len(each.ids)) + 1, "id": each.ids, "uses": each.uses})

    @property
    def lengths(self) -> DataFrame:
        """How many documents have each length, and the share that are no longer than it."""

        def columns(result: Result) -> dict[str, object]:
            tokens, documents = np.array(sorted(result.lengths.items())).T
            return {"tokens": tokens, "documents": documents, "share_that_fits": documents.cumsum() / documents.sum()}

        return self._stacked(columns)

    def fits(self, context: int) -> DataFrame:
        """The share of documents that have at most `context` tokens."""

        def share(lengths: Counter[int]) -> float:
            return sum(documents for tokens, documents in lengths.items() if tokens <= context) / lengths.total()

        return self._stacked(lambda each: {"share_that_fits": [share(each.lengths)]})

    @property
    def worst_words(self) -> DataFrame:
        """The words that take the most tokens. `word` keeps the space before it."""
        rows = [
            (each.corpus, each.tokenizer, word.text, len(word.pieces), word.pieces)
            for each in self.results
            for word in each.worst_words
        ]
        return data_frame(rows, ["corpus", "tokenizer", "word", "tokens", "pieces"])

    def differences(self, first: str, second: str) -> DataFrame:
        """The documents in which the two tokenizers' counts differ most, either way."""
        if first == second or not {first, second} <= set(self.tokenizers):
            raise ExplorerError(f"Name two of these tokenizers: {', '.join(self.tokenizers)}.")
        rows = []
        for corpus in self.corpora:
            longer = {each.tokenizer: each.longer_than for each in self.on(corpus).results}
            found = longer[first][second] + [(document, a, b) for document, b, a in longer[second][first]]
            found.sort(key=lambda each: (-abs(each[1] - each[2]), each[0].number))
            rows += [(corpus, each.number, a, b, b - a, each.text) for each, a, b in found[:MOST_DIFFERENT]]
        return data_frame(rows, ["corpus", "document", "first_tokens", "second_tokens", "difference", "text"])

    def _stacked(self, columns: Callable[[Result], dict[str, object]]) -> DataFrame:
        import pandas as pd

        tables = [
            data_frame({"corpus": each.corpus, "tokenizer": each.tokenizer, **columns(each)}) for each in self.results
        ]
        return pd.concat(tables, ignore_index=True)
