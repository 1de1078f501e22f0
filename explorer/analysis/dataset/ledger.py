"""What is kept of each row as a dataset streams by: a few numbers, and none of its text."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from explorer.analysis.dataset.counts import MOST_CULPRITS, Culprits, TokenCounts
from explorer.arrays import Ints, concatenated, edges_of, totals_by_key
from explorer.corpus.batches import Batch
from explorer.tokenizer.loading import distinct_name

UNKNOWN = -2  # in a column that does not apply to the row, or could not be worked out
_MOST_REASONS = 1000


@dataclass
class Noted:
    """The rows that have one problem."""

    parts: list[Ints] = field(default_factory=list)
    sentence: str = ""  # on the first
    example: str | None = None
    culprits: dict[str, None] = field(default_factory=dict)
    token_ids: dict[int, None] = field(default_factory=dict)

    @property
    def places(self) -> Ints:
        """Among all rows, from 0."""
        return np.unique(concatenated(self.parts))


class Ledger:
    def __init__(self) -> None:
        self.size = self._begun = 0
        self.file_starts: dict[str, int] = {}
        self.problems: defaultdict[str, Noted] = defaultdict(Noted)
        self.rejections: dict[int, str] = {}
        self.ids = self.uses = np.empty(0, np.int64)
        self._columns: defaultdict[str, list[tuple[int, Ints]]] = defaultdict(list)  # each part after its first place
        self._reasons: dict[str, str] = {}

    def begin(self, batch: Batch, prefix: str) -> None:
        """Note where a batch's rows are from. Their counts may come several batches later."""
        places = self._begun + edges_of(batch.filled)
        for index, name in batch.file_starts.items():  # two folders may each have a train.jsonl
            self.file_starts[distinct_name(prefix + name, self.file_starts)] = int(places[index])
        self._add_column("row", self._begun, batch.rows[batch.filled])
        self._begun = int(places[-1])

    def add(self, counted: TokenCounts, columns: dict[str, Ints]) -> None:
        """`columns` has a value for each document that ends in the batch."""
        for code, culprits in counted.problems.items():
            self._blame(code, culprits)
        self.add_uses(counted.ids, counted.uses)
        for name, values in columns.items():
            self._add_column(name, self.size, values)
        self.size += len(columns["tokens"])

    def _add_column(self, name: str, start: int, values: Ints) -> None:
        is_small = values.max(initial=0) < 2**31
        self._columns[name].append((start, values.astype(np.int32) if is_small else values))

    def note(self, code: str, indices: Ints, sentence: str = "") -> None:
        """`indices` are in the batch that is about to be added."""
        if len(indices):
            noted = self.problems[code]
            noted.parts.append(self.size + indices)
            noted.sentence = noted.sentence or sentence

    def reject(self, reasons: dict[int, str]) -> None:
        for index, reason in reasons.items():
            if len(self._reasons) < _MOST_REASONS:  # most rows share a few, which are then held once
                self._reasons.setdefault(reason, reason)
            self.rejections[self.size + index] = self._reasons.get(reason, reason)

    def _blame(self, code: str, found: Culprits) -> None:
        self.note(code, found.places)
        noted = self.problems[code]
        noted.example = noted.example or found.example
        if len(noted.culprits) < MOST_CULPRITS:
            noted.culprits |= dict.fromkeys(found.texts)
            noted.token_ids |= dict.fromkeys(found.token_ids)

    def add_uses(self, ids: Ints, uses: Ints) -> None:
        self.ids, self.uses = totals_by_key(np.concatenate([self.ids, ids]), np.concatenate([self.uses, uses]))

    def columns(self) -> dict[str, Ints]:
        """Call it once, at the end."""
        found = {}
        while self._columns:
            name, parts = self._columns.popitem()
            found[name] = np.full(self.size, UNKNOWN, np.result_type(*{values.dtype for _, values in parts}))
            for start, values in parts:
                found[name][start : start + len(values)] = values
        return found
