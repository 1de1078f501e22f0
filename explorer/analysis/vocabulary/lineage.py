"""Where tokens come from: the merges that build them, or their Unigram scores."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.vocabulary.table import Entry, TokenTable, token_table
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import unescaped

NO_RANK = -1
_MOST_LISTED = 60


class MergeRows(NamedTuple):
    """The merges that count, in order of rank, as rows of the token table."""

    ranks: Ints  # from 1, by place in the file
    lefts: Ints
    rights: Ints
    results: Ints


class Merge(NamedTuple):
    rank: int
    left: Entry
    right: Entry
    result: Entry


@dataclass(frozen=True)
class TokenDetail(Displayable):
    view = "explorer.views.vocabulary:token_html"

    entry: Entry
    data: bytes
    kind: str
    script: str | None
    score: float | None
    model: str
    built_by: tuple[Merge, ...]
    # For BPE, the tokens that merges make from this one. For other models, the tokens that contain it.
    builds: tuple[Entry, ...]
    builds_count: int


def merge_rows(engine: Engine) -> MergeRows:
    merges = engine.model.get("merges")
    if not merges:
        return MergeRows(*np.empty((4, 0), np.int64))
    row_of = {piece: row for row, piece in enumerate(engine.derived(token_table).pieces)}
    # The library cuts the prefix off the second piece by its length in bytes.
    cut = len(engine.spelling.prefix.encode())
    lefts = np.array([row_of[left] for left, _ in merges])
    rights = np.array([row_of[right] for _, right in merges])
    results = np.array([row_of[left + (right.encode()[cut:].decode() if cut else right)] for left, right in merges])
    # Of a pair that is listed twice, the last counts.
    _, from_the_end = np.unique((lefts * len(row_of) + rights)[::-1], return_index=True)
    places = np.sort(len(merges) - 1 - from_the_end)
    return MergeRows(places + 1, lefts[places], rights[places], results[places])


def first_ranks(engine: Engine) -> Ints:
    """For each row, the rank of the first merge that builds it, or NO_RANK."""
    merges = engine.derived(merge_rows)
    ranks = np.full(len(engine.derived(token_table).ids), NO_RANK)
    rows, first = np.unique(merges.results, return_index=True)
    ranks[rows] = merges.ranks[first]
    return ranks


def scores(engine: Engine) -> NDArray[np.float64]:
    """For each row, its log probability in a Unigram model, or NaN."""
    column = np.full(len(engine.derived(token_table).ids), np.nan)
    if engine.model["type"] == "Unigram":
        column[: len(engine.model["vocab"])] = [score for _, score in engine.model["vocab"]]
    return column


def token_detail(engine: Engine, token_id: int, piece: str | None = None) -> TokenDetail:
    """`piece` chooses between tokens that share an id."""
    table, merges = engine.derived(token_table), engine.derived(merge_rows)
    rows = table.rows_of(token_id) if 0 <= token_id < 2**32 else range(0)
    if not rows:
        raise ExplorerError(f"This vocabulary has no token with the id {token_id}.")
    row = next((row for row in rows if table.pieces[row] == piece), rows[0])
    if engine.model["type"] == "BPE":
        builds = list(dict.fromkeys(merges.results[(merges.lefts == row) | (merges.rights == row)].tolist()))
    else:
        builds = _containing(table, row)
    built_by = [
        Merge(int(merges.ranks[index]), *(table.entry(rows[index]) for rows in merges[1:]))
        for index in np.flatnonzero(merges.results == row)[:_MOST_LISTED]
    ]
    score = float(engine.derived(scores)[row])
    return TokenDetail(
        entry=table.entry(row),
        data=unescaped(table.meanings[row]),
        kind=table.kind_of(row),
        script=table.script_of(row),
        score=None if np.isnan(score) else score,
        model=engine.model["type"],
        built_by=tuple(built_by),
        builds=tuple(map(table.entry, builds[:_MOST_LISTED])),
        builds_count=len(builds),
    )


def _containing(table: TokenTable, row: int) -> list[int]:
    text, is_ordinary = table.texts[row], table.is_ordinary
    found = [other for other, longer in enumerate(table.texts) if text in longer and text != longer]
    return [other for other in found if is_ordinary[other]] if text and is_ordinary[row] else []
