"""What `explorer.count` found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer.analysis.chat.problems import PROBLEMS
from explorer.analysis.dataset.findings import RowFinding, row_finding, too_long
from explorer.analysis.dataset.ledger import UNKNOWN, Ledger
from explorer.analysis.dataset.lengths import Cutoff, Lengths, checked_length
from explorer.analysis.dataset.uses import TokenUses
from explorer.analysis.health.finding import Finding, by_severity
from explorer.analysis.tables import DataFrame, data_frame
from explorer.arrays import Ints
from explorer.corpus.reading import Reading
from explorer.display import Displayable
from explorer.tokenizer.handle import Tokenizer
from explorer.wording import counted

type Figures = dict[str, str | int | float | None]

_PERCENTILES = {"p95": 95, "p99": 99, "max": 100}


@dataclass(frozen=True, eq=False, repr=False)
class Count(Displayable, view="dataset.report:count_body"):
    tokenizer: Tokenizer
    read: Reading
    max_length: int | None
    columns: Mapping[str, Ints]  # a value for each row, or `UNKNOWN`
    file_starts: Mapping[str, int]  # the place of each file's first row
    rejections: Mapping[int, str]  # why, by place
    token_uses: TokenUses
    findings_at_any_length: Sequence[RowFinding]
    caveat: str | None

    @classmethod
    def of(
        cls,
        tokenizer: Tokenizer,
        ledger: Ledger,
        read: Reading,
        max_length: int | None,
        on_template: Sequence[Finding] = (),
        caveat: str | None = None,
    ) -> Count:
        columns, facts = ledger.columns(), tokenizer.outline.facts
        codes = (code for code in PROBLEMS if code in ledger.problems)
        findings = [row_finding(code, ledger.problems[code], columns["row"], tokenizer) for code in codes]
        findings += [RowFinding(**vars(each)) for each in on_template if each.code not in ledger.problems]
        max_length = max_length or (facts.context_length if facts else None)
        uses = TokenUses(tokenizer, ledger.ids, ledger.uses)
        return cls(tokenizer, read, max_length, columns, ledger.file_starts, ledger.rejections, uses, findings, caveat)

    def __repr__(self) -> str:
        return f"<Count of {counted(self.total, 'token')} in {counted(len(self), 'row')} by {self.tokenizer.name}>"

    def __len__(self) -> int:
        return len(self.columns["row"])

    def at(self, max_length: int) -> Count:
        """The same rows under another maximum length, without counting again."""
        return replace(self, max_length=checked_length(max_length))

    @property
    def has_chats(self) -> bool:
        return "trained_tokens" in self.columns

    def _known(self, name: str) -> Ints | None:
        values = self.columns.get(name)
        return None if values is None or not len(known := values[values != UNKNOWN]) else known

    def _sum(self, name: str) -> int | None:
        return None if (known := self._known(name)) is None else int(known.sum(dtype=np.int64))

    @cached_property
    def total(self) -> int:
        return self._sum("tokens") or 0

    @cached_property
    def lengths(self) -> Lengths:
        tokens = self.columns["tokens"]
        return Lengths(tokens[tokens != UNKNOWN], self._known("first_trained"), self._known("last_trained"))

    @cached_property
    def cutoff(self) -> Cutoff | None:
        return self.lengths.cut_at(self.max_length) if self.max_length else None

    @cached_property
    def findings(self) -> list[RowFinding]:
        """The most severe first."""
        found = list(self.findings_at_any_length)
        if self.cutoff:
            places = np.flatnonzero(self.columns["tokens"] > self.cutoff.max_length)
            found += too_long(self.cutoff, places, self.columns["row"])
        return by_severity(found)

    @cached_property
    def figures(self) -> Figures:
        """The summary, as a plain record. What does not apply is None."""
        lengths, has_any = self.lengths, bool(len(self.lengths.tokens))
        return {
            "tokenizer": self.tokenizer.name,
            "rows": len(self),
            "rejected_rows": len(self.rejections),
            "tokens": self.total,
            "trained_tokens": self._sum("trained_tokens"),
            "template_tokens": self._sum("template_tokens"),
            "mean": self.total / len(lengths.tokens) if has_any else None,
            "median": float(np.median(lengths.tokens)) if has_any else None,
            **{name: lengths.percentile(share) if has_any else None for name, share in _PERCENTILES.items()},
            **(self.cutoff._asdict() if self.cutoff else dict.fromkeys(Cutoff._fields)),
        }

    @property
    def summary(self) -> DataFrame:
        return data_frame([self.figures])

    def _file_indices(self, places: Ints) -> Ints:
        return np.array(list(self.file_starts.values())).searchsorted(places, side="right") - 1

    def locate(self, places: Ints) -> list[tuple[str, int]]:
        """The file and the row number of each."""
        names, rows = list(self.file_starts), self.columns["row"][places].tolist()
        return [(names[file], row) for file, row in zip(self._file_indices(places).tolist(), rows, strict=True)]

    @cached_property
    def rows(self) -> DataFrame:
        """`file`, `row` (from 1) and `tokens`; for chats, `trained_tokens`; then its findings' codes."""
        return self.rows_between(0, len(self))

    def rows_between(self, start: int, end: int) -> DataFrame:
        """A part of `rows`, for a table that is written out bit by bit."""
        import pandas as pd

        places = np.arange(start, min(end, len(self)))
        table: dict[str, object] = {"file": pd.array(list(self.file_starts), "str").take(self._file_indices(places))}
        for name in ("row", "tokens", *(["trained_tokens"] if self.has_chats else [])):
            values = self.columns[name][start:end].astype(np.int64)
            has_gaps = self.columns[name].min() == UNKNOWN
            table[name] = pd.arrays.IntegerArray(values, values == UNKNOWN) if has_gaps else values
        flags = np.zeros(len(places), np.int64)
        for bit, finding in enumerate(self.findings):
            flags[finding.places[slice(*finding.places.searchsorted([start, end]))] - start] |= 1 << bit
        distinct, which = np.unique(flags, return_inverse=True)
        codes = [" ".join(each.code for bit, each in enumerate(self.findings) if mask >> bit & 1) for mask in distinct]
        table["findings"] = pd.array(codes, "str").take(which)
        if self.rejections:
            table["rejection"] = pd.array([self.rejections.get(place, "") for place in places.tolist()], "str")
        return data_frame(table)

    @property
    def uses(self) -> DataFrame:
        """Every token of the vocabulary, the most used first: `id`, `piece`, `text` and `uses`."""
        return self.token_uses.table
