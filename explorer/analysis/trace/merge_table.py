"""Search a BPE's merges. The table stays in the worker, and only the rows asked for come back."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from explorer.analysis.trace.bpe import merge_ranks, merged_piece
from explorer.display import Displayable
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import readable
from explorer.tokenizer.sources import load

if TYPE_CHECKING:
    import pandas as pd


class MergeRow(NamedTuple):
    rank: int
    left: str
    right: str
    piece: str
    text: str  # what the piece means
    id: int
    replaced_by: int | None  # a pair that is listed again later has only the later rank


@dataclass(frozen=True, repr=False)
class MergeTable(Displayable):
    view = "explorer.views.first_merges:merge_table_html"

    rows: list[MergeRow]
    matches: int  # before `start` and `count` are applied

    def __repr__(self) -> str:
        return f"<MergeTable: {len(self.rows):,} of {self.matches:,} merges>"

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and workers do without it

        return pd.DataFrame(self.rows, columns=MergeRow._fields).astype({"replaced_by": "Int64"})


def _pieces_and_texts(engine: Engine) -> tuple[list[str], list[str]]:
    pieces = [merged_piece(engine, rank) for rank in range(1, len(engine.model["merges"]) + 1)]
    return pieces, [readable(engine.spelling.bytes_of(piece)) for piece in pieces]


def _ranks_matching(engine: Engine, query: str) -> list[int]:
    """First the merge with that rank, then those that make exactly the query, then those whose piece holds it."""
    pieces, texts = engine.derived(_pieces_and_texts)
    spaced = query.replace("·", " ")  # as spaces are shown
    found = [
        rank
        for rank, (piece, text) in enumerate(zip(pieces, texts, strict=True), 1)
        if query in piece or spaced in text or query in text
    ]
    exact = [rank for rank in found if query == pieces[rank - 1] or spaced.strip() == texts[rank - 1].strip()]
    digits = query.strip().removeprefix("#").replace(",", "")
    numbered = [int(digits)] if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= len(pieces) else []
    # Two pieces with a space between them are a merge as files write it.
    pair = tuple(engine.vocab.get(piece, -1) for piece in query.split(" "))
    written = [rank] if len(pair) == 2 and (rank := engine.derived(merge_ranks).get(pair)) else []
    return list(dict.fromkeys([*numbered, *written, *exact, *found]))


def _search(engine: Engine, query: str, start: int, count: int | None) -> MergeTable:
    merges, vocab = engine.model.get("merges", []), engine.vocab
    ranks = _ranks_matching(engine, query) if query and merges else range(1, len(merges) + 1)
    rows = []
    for rank in ranks[start:][:count]:
        (left, right), piece = merges[rank - 1], merged_piece(engine, rank)
        in_force = engine.derived(merge_ranks)[vocab[left], vocab[right]]
        text = readable(engine.spelling.bytes_of(piece))
        rows.append(MergeRow(rank, left, right, piece, text, vocab[piece], None if in_force == rank else in_force))
    return MergeTable(rows, len(ranks))


def merge_table(tokenizer: Tokenizer, query: str = "", start: int = 0, count: int | None = None) -> MergeTable:
    """The merges in rank order. A query is part of a piece, raw or readable, a pair such as `Ġ t`, or a rank."""
    return load(tokenizer).run(_search, query, start, count)
