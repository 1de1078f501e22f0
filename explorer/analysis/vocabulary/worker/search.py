"""Find tokens by text, piece, id or regex, within the groups that were selected."""

import numpy as np
import regex

from explorer.analysis.vocabulary.columns import TokenColumns
from explorer.analysis.vocabulary.records import Mode, Query
from explorer.analysis.vocabulary.worker.columns import pack
from explorer.analysis.vocabulary.worker.facets import FACETS
from explorer.analysis.vocabulary.worker.table import TokenTable, token_table
from explorer.arrays import Bools
from explorer.errors import ExplorerError
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import escaped, unescaped

# No token's text holds this byte, since a stray one is written out as \xFF.
_SEPARATOR = escaped(b"\xff")
_ID_RANGE = regex.compile(r"\s*([0-9]{1,18})(?:\s*[-–]\s*([0-9]{1,18}))?\s*")


def find(backend: Backend, query: Query, start: int, count: int | None, hits: Bools | None) -> tuple[int, TokenColumns]:
    """How many tokens match, and `count` of them from `start` on. `hits` are a regex's, if there is one."""
    table = token_table(backend)
    chosen = np.ones(len(table.ids), bool)
    for name, labels in query.groups:
        chosen &= FACETS[name](backend).selects(labels)
    if query.ids is not None:
        chosen &= np.isin(table.ids, query.ids)
    if query.holding:
        others = bytes(set(range(256)) - set(query.holding))
        chosen &= table.is_ordinary & np.array([bool(data.translate(None, others)) for data in table.data], bool)
    exact = np.zeros(len(table.ids), bool)
    if hits is not None:
        chosen &= hits
    elif query.search:
        matches, exact = _search(backend, query.search, query.mode)
        chosen &= matches

    rows = np.flatnonzero(chosen)
    if query.order == "text":
        rows = np.array(sorted(rows.tolist(), key=table.data.__getitem__), np.int64)
    else:
        key = {"id": ~exact, "longest": -table.char_counts, "shortest": table.char_counts}[query.order]
        rows = rows[np.argsort(key[rows], kind="stable")]
    return len(rows), pack(backend, rows[start:][:count])


def _search(backend: Backend, wanted: str, mode: Mode) -> tuple[Bools, Bools]:
    """The rows that match, and those of them that match exactly."""
    table = token_table(backend)
    matches, exact = np.zeros((2, len(table.ids)), bool)
    if mode == "id" or (mode == "any" and _lists_ids(wanted)):
        exact |= _by_id(table, wanted)
    if mode in ("any", "text"):
        texts, folded = _folded_texts(backend), wanted.casefold()
        matches |= np.array([folded in text for text in texts], bool)
        # With one character more, a match can still be the same word after a space.
        for row in np.flatnonzero(matches & (table.char_counts <= len(wanted) + 1)).tolist():
            exact[row] |= folded in (texts[row], texts[row].removeprefix(" "))
    if mode in ("any", "piece"):
        matches |= np.array([wanted in piece for piece in table.pieces], bool)
        if wanted in backend.spec.vocab:
            exact |= table.ids == backend.spec.vocab[wanted]
    return matches | exact, exact


@once_per_backend
def _folded_texts(backend: Backend) -> list[str]:
    return list(map(str.casefold, token_table(backend).texts))


def _list_items(wanted: str) -> list[str]:
    return [*filter(str.strip, regex.split(r"[,;]|(?<=[0-9])\s+(?=[0-9])", wanted.strip("[]() ")))]


def _lists_ids(wanted: str) -> bool:
    """After a space, a number is the text of a token."""
    items = _list_items(wanted)
    return bool(items) and not wanted.startswith(" ") and all(map(_ID_RANGE.fullmatch, items))


def _by_id(table: TokenTable, wanted: str) -> Bools:
    matches = np.zeros(len(table.ids), bool)
    for part in _list_items(wanted):
        if not (span := _ID_RANGE.fullmatch(part)):
            raise ExplorerError(f"{part[:30]!r} is not an id.", "Give whole numbers or ranges, such as 5, 100-120.")
        matches |= (table.ids >= int(span[1])) & (table.ids <= int(span[2] or span[1]))
    return matches


def joined_texts(backend: Backend) -> bytes:
    return unescaped(_SEPARATOR.join([*token_table(backend).texts, ""]))


def regex_hits(pattern: str, texts: bytes) -> Bools:
    """Which of the `joined_texts` match. It needs no backend, so it can run under a tight budget of its own."""
    try:
        search = regex.compile(pattern).search
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise ExplorerError(f"This is not a valid regex: {error}.") from None
    return np.fromiter(map(bool, map(search, escaped(texts).split(_SEPARATOR)[:-1])), bool)
