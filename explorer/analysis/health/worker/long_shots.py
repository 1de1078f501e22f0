"""A last, wide search for a text that gives a token. Odd pipelines have quirks that no reasoning here covers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product

from explorer.analysis.health.worker.preimages import erased_characters, other_spellings
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend, LibraryError

# A BPE that drops a character joins its neighbours, so a symbol and a letter that few vocabularies have are among them.
_CONTEXT = ("a", " ", ".", ",", "1", "\n", "\xa0", "\u0301", "😀", "ж")
_MOST_TEXTS, _MOST_TEXTS_A_TOKEN = 60_000, 8_000
# Where more tokens fail, they share a plain cause, and each gets only the first few texts.
_MOST_TOKENS, _FEW_TEXTS = 60, 2


def produced(backend: Backend, rows: list[int]) -> set[int]:
    """Those of these rows of the token table for which a text turns up."""
    table = token_table(backend)
    tries = min(_MOST_TEXTS // len(rows), _MOST_TEXTS_A_TOKEN) if 0 < len(rows) <= _MOST_TOKENS else _FEW_TEXTS
    return {
        row
        for row in rows
        if any(_gives(backend, text, int(table.ids[row])) for text in islice(_texts(backend, row), tries))
    }


def _texts(backend: Backend, row: int) -> Iterator[str]:
    """The simplest first."""
    table = token_table(backend)
    if table.is_partial[row] or not (text := table.texts[row]):
        return
    yield from (table.pieces[row], text)  # a typed ## or </w> can stand for the mark
    added = [token.content for token in backend.added.values()]
    parts = [*_CONTEXT, *erased_characters(backend), *sorted(added, key=len)[:3]]
    spellings = [text, *other_spellings(backend, text)[:8]]
    cut_apart = [text[:at] + part + text[at:] for at in range(1, min(len(text), 8)) for part in parts]
    short, long = ["", *parts], list(map("".join, product(parts, repeat=2)))
    for before, middle, after in chain(
        product(short, spellings, short),
        product(["", "a", " "], cut_apart, ["", "a", " "]),
        product(long, [text], ["", "a", " ", " a"]),
        product(["", "a", " ", "a "], [text], long),
        product(long, spellings[1:], [""]),
        product(short, [text], long),
    ):
        yield before + middle + after


def _gives(backend: Backend, text: str, token_id: int) -> bool:
    with suppress(LibraryError):
        return token_id in backend.encode(text)
    return False
