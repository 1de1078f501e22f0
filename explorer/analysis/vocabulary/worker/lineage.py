"""Where tokens come from: the merges that build them, or their Unigram scores."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.vocabulary.records import KINDS, NO_RANK, BuildingMerge, TokenDetail
from explorer.analysis.vocabulary.worker.table import NO_SCRIPT, TokenTable, token_table
from explorer.arrays import Ints
from explorer.errors import ExplorerError
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import unescaped
from explorer.tokenizer.spec import BPE, Unigram

_MOST_LISTED = 60


class MergeRows(NamedTuple):
    """The merges that count, in order of rank, as rows of the token table."""

    ranks: Ints  # from 1, by place in the file
    lefts: Ints
    rights: Ints
    results: Ints


@once_per_backend
def merge_rows(backend: Backend) -> MergeRows:
    merges = backend.spec.merges
    row_of = {piece: row for row, piece in enumerate(token_table(backend).pieces)} if merges else {}
    pairs = list(map(merges.pair, merges.in_force))
    pieces = [left for left, _ in pairs], [right for _, right in pairs], map(merges.result, merges.in_force)
    lefts, rights, results = (np.fromiter(map(row_of.get, each), np.int64) for each in pieces)
    return MergeRows(np.array(merges.in_force, np.int64), lefts, rights, results)


@once_per_backend
def first_ranks(backend: Backend) -> Ints:
    """For each row, the rank of the first merge that builds it, or NO_RANK."""
    merges = merge_rows(backend)
    ranks = np.full(len(token_table(backend).ids), NO_RANK)
    rows, first = np.unique(merges.results, return_index=True)
    ranks[rows] = merges.ranks[first]
    return ranks


@once_per_backend
def scores(backend: Backend) -> NDArray[np.float64]:
    """For each row, its log probability in a Unigram model, or NaN."""
    column = np.full(len(token_table(backend).ids), np.nan)
    if isinstance(model := backend.spec.model, Unigram):
        column[: len(model.vocab)] = [score for _, score in model.vocab]
    return column


def token_detail(backend: Backend, token_id: int, piece: str | None = None) -> TokenDetail:
    """`piece` chooses between tokens that share an id."""
    table, merges = token_table(backend), merge_rows(backend)
    rows = table.rows_of(token_id) if 0 <= token_id < 2**32 else range(0)
    if not rows:
        raise ExplorerError(f"This vocabulary has no token with the id {token_id}.")
    row = next((row for row in rows if table.pieces[row] == piece), rows[0])
    if isinstance(backend.spec.model, BPE):
        builds = list(dict.fromkeys(merges.results[(merges.lefts == row) | (merges.rights == row)].tolist()))
    else:
        builds = _containing(table, row)
    built_by = [
        BuildingMerge(int(merges.ranks[index]), *(table.entry(rows[index]) for rows in merges[1:]))
        for index in np.flatnonzero(merges.results == row)[:_MOST_LISTED]
    ]
    score = float(scores(backend)[row])
    return TokenDetail(
        entry=table.entry(row),
        data=unescaped(table.meanings[row]),
        kind=KINDS[int(table.kinds[row])],
        script=None if table.scripts[row] == NO_SCRIPT else table.script_names[int(table.scripts[row])],
        score=None if np.isnan(score) else score,
        model=backend.spec.model.type,
        built_by=tuple(built_by),
        builds=tuple(map(table.entry, builds[:_MOST_LISTED])),
        builds_count=len(builds),
    )


def _containing(table: TokenTable, row: int) -> list[int]:
    text, is_ordinary = table.texts[row], table.is_ordinary
    found = [other for other, longer in enumerate(table.texts) if text in longer and text != longer]
    return [other for other in found if is_ordinary[other]] if text and is_ordinary[row] else []
