"""Search a BPE's merges. The table stays in the worker, and only the rows asked for come back."""

from dataclasses import dataclass

from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.trace.records import MergeRow
from explorer.analysis.trace.worker.merge_search import search_merges
from explorer.display import Displayable
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load


@dataclass(frozen=True, repr=False)
class MergeListing(Displayable, view="first_merges:merge_table_html"):
    rows: list[MergeRow]
    matches: int  # before `start` and `count` are applied

    def __repr__(self) -> str:
        return f"<Merge table: {len(self.rows):,} of {self.matches:,} merges>"

    @property
    def table(self) -> DataFrame:
        return data_frame(self.rows, columns=MergeRow._fields).astype({"replaced_by": "Int64"})


def merge_table(tokenizer: Tokenizer, query: str = "", start: int = 0, count: int | None = None) -> MergeListing:
    """The merges in rank order. A query is part of a piece, raw or readable, a pair such as `·t he`, or a rank."""
    return MergeListing(*load(tokenizer).run(search_merges, query, start, count))
