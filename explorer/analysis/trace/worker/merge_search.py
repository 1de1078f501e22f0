"""Find merges by rank, by pair, or by part of the piece that they make."""

from functools import cache

from explorer.analysis.trace.records import MergeRow
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import readable

_MARKS = str.maketrans("·↵→", " \n\t")  # as whitespace is shown


def search_merges(backend: Backend, query: str, start: int, count: int | None) -> tuple[list[MergeRow], int]:
    """Some of the rows that match, and how many do."""
    merges, rows = backend.spec.merges, []
    ranks = _ranks_matching(backend, query) if query else range(1, len(merges) + 1)
    for rank in ranks[start:][:count]:
        piece, in_force = merges.result(rank), merges.rank_of(*merges.pair(rank))
        text, replaced_by = readable(backend.spec.spelling.bytes_of(piece)), None if in_force == rank else in_force
        rows.append(MergeRow(rank, *merges.pair(rank), piece, text, merges.vocab[piece], replaced_by))
    return rows, len(ranks)


def _ranks_matching(backend: Backend, query: str) -> list[int]:
    """First the merge with that rank or pair, then those that make exactly the query, then those that hold it."""
    pieces, texts = _results(backend)
    spaced = query.translate(_MARKS)
    found = [
        rank
        for rank, (piece, text) in enumerate(zip(pieces, texts, strict=True), 1)
        if query in piece or spaced in text or query in text
    ]
    exact = [rank for rank in found if query == pieces[rank - 1] or spaced.strip() == texts[rank - 1].strip()]
    digits = query.strip().removeprefix("#").replace(",", "")
    numbered = [int(digits)] if digits.isdecimal() and len(digits) < 10 and 0 < int(digits) <= len(pieces) else []
    named, holding = _ranks_of_pair(backend, query)
    return list(dict.fromkeys([*numbered, *named, *exact, *found, *holding]))


def _ranks_of_pair(backend: Backend, query: str) -> tuple[list[int], list[int]]:
    """The merges that a query such as `·t he` or `Ġt + he` names, and those of which it is a part."""
    if " " not in query and "\t" not in query:
        return [], []
    query = query.replace("\t", " ").replace(" + ", " ")  # as copied from the table, or from a step's caption
    left, _, right = query.partition(" ")
    as_in_file = [rank] if (rank := backend.spec.merges.rank_of(left, right)) else []
    wanted, pairs = query.translate(_MARKS), _pairs_as_text(backend)
    holding = [rank for rank, text in enumerate(pairs, 1) if wanted in text]
    named = as_in_file + [rank for rank in holding if pairs[rank - 1] == wanted]
    return named, holding if " " in query.strip() else []


@once_per_backend
def _results(backend: Backend) -> tuple[list[str], list[str]]:
    """The piece that each merge makes, and what that means."""
    merges, spelling = backend.spec.merges, backend.spec.spelling
    pieces = list(map(merges.result, range(1, len(merges) + 1)))
    return pieces, [readable(spelling.bytes_of(piece)) for piece in pieces]


@once_per_backend
def _pairs_as_text(backend: Backend) -> list[str]:
    meaning = cache(lambda piece: readable(backend.spec.spelling.bytes_of(piece)))
    return [f"{meaning(left)} {meaning(right)}" for left, right in backend.spec.merges.pairs]
