"""Search a BPE's merges. The table stays in the worker, and only the rows asked for come back."""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from explorer.analysis.trace.bpe import merge_ranks, merged_piece
from explorer.display import Displayable
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import readable
from explorer.tokenizer.sources import load

if TYPE_CHECKING:
    import pandas as pd

_MARKS = str.maketrans("·↵→", " \n\t")  # as whitespace is shown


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


def _pairs_as_text(engine: Engine) -> list[str]:
    """What each merge's two pieces mean, with a space between them."""
    meaning = cache(lambda piece: readable(engine.spelling.bytes_of(piece)))
    return [f"{meaning(left)} {meaning(right)}" for left, right in engine.model["merges"]]


def _ranks_of_pair(engine: Engine, query: str) -> tuple[list[int], list[int]]:
    """The merges that a query such as `·t he` or `Ġt + he` names, and those of which it is a part."""
    if " " not in query and "\t" not in query:
        return [], []
    query = query.replace("\t", " ").replace(" + ", " ")  # as copied from the table, or from a step's caption
    pair = tuple(engine.vocab.get(piece, -1) for piece in query.split(" "))
    as_in_file = [rank] if len(pair) == 2 and (rank := engine.derived(merge_ranks).get(pair)) else []
    wanted, pairs = query.translate(_MARKS), engine.derived(_pairs_as_text)
    holding = [rank for rank, text in enumerate(pairs, 1) if wanted in text]
    named = as_in_file + [rank for rank in holding if pairs[rank - 1] == wanted]
    return named, holding if " " in query.strip() else []


def _ranks_matching(engine: Engine, query: str) -> list[int]:
    """First the merge with that rank or pair, then those that make exactly the query, then those that hold it."""
    pieces, texts = engine.derived(_pieces_and_texts)
    spaced = query.translate(_MARKS)
    found = [
        rank
        for rank, (piece, text) in enumerate(zip(pieces, texts, strict=True), 1)
        if query in piece or spaced in text or query in text
    ]
    exact = [rank for rank in found if query == pieces[rank - 1] or spaced.strip() == texts[rank - 1].strip()]
    digits = query.strip().removeprefix("#").replace(",", "")
    numbered = [int(digits)] if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= len(pieces) else []
    named, holding = _ranks_of_pair(engine, query)
    return list(dict.fromkeys([*numbered, *named, *exact, *found, *holding]))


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
    """The merges in rank order. A query is part of a piece, raw or readable, a pair such as `·t he`, or a rank."""
    return load(tokenizer).run(_search, query, start, count)
