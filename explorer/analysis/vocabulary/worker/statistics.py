"""Figures about a whole vocabulary, and the tokens that stand out in it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from explorer.analysis.vocabulary.records import Families, Family, Figures, VocabularyEntry
from explorer.analysis.vocabulary.worker.characters import COMMON, MIXED
from explorer.analysis.vocabulary.worker.table import NO_SCRIPT, TokenTable, token_table
from explorer.tokenizer.backend import Backend, LibraryError
from explorer.tokenizer.pieces import NEVER_IN_UTF8, Kind, unescaped

_MOST_RANKED = 12
_UNKNOWN = "?"


class ByteUse(NamedTuple):
    byte: int
    coverage: str
    tokens: int  # how many contain it


class NumberUse(NamedTuple):
    number: int
    coverage: str
    pieces: str  # with "|" between, and "·" for a token that is only a space
    ids: tuple[int, ...]  # of its tokens, with and without a space before it


def figures(backend: Backend) -> Figures:
    table = token_table(backend)
    ordinary = table.is_ordinary
    count = max(int(ordinary.sum()), 1)
    scripts = {table.script_names[script] for script in np.unique(table.scripts) if script != NO_SCRIPT}
    numeric = np.flatnonzero(table.is_kind("number", "single byte"))
    return Figures(
        tokens=len(table.ids),
        special=int(table.is_kind("special").sum()),
        added=int(table.is_kind("added").sum()),
        single_bytes=int(table.is_kind("single byte").sum()),
        partial=int(table.is_kind("partial UTF-8").sum()),
        scripts=len(scripts - {COMMON, MIXED}),
        mean_chars=float(table.char_counts[ordinary].sum() / count),
        mean_bytes=float(table.byte_counts[ordinary].sum() / count),
        longest_chars=int(table.char_counts[ordinary].max(initial=0)),
        has_digits=any(table.meanings[row].strip().isdigit() for row in numeric),
        has_families=_has_repeat(word for _, word in _words(table)),
    )


def _words(table: TokenTable) -> Iterator[tuple[int, str]]:
    """Each token of letters, by its row and what it has in common with its family."""
    for row in np.flatnonzero(table.is_kind("word start", "continuation", "word end", "letters")).tolist():
        yield row, table.meanings[row].removeprefix(" ").lower()


def _has_repeat(words: Iterable[str]) -> bool:
    seen = set()
    for word in words:
        if word in seen:
            return True
        seen.add(word)
    return False


def longest(backend: Backend) -> list[tuple[int, str, str, int]]:
    table = token_table(backend)
    rows = np.flatnonzero(table.is_ordinary)
    rows = rows[np.argsort(-table.char_counts[rows], kind="stable")[:_MOST_RANKED]]
    return [(*table.entry(row), int(table.char_counts[row])) for row in rows.tolist()]


def byte_coverage(backend: Backend) -> list[ByteUse]:
    table = token_table(backend)
    data = np.frombuffer(unescaped("".join(table.meanings)), np.uint8)
    rows = np.repeat(np.arange(len(table.ids)), table.byte_counts)
    pairs = np.sort((rows * 256 + data)[table.is_ordinary[rows]])
    holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % 256, minlength=256)
    alone = set(data[((table.byte_counts == 1) & ~table.is_kind("special"))[rows]].tolist())

    def coverage(byte: int) -> str:
        return "has a token" if byte in alone else "never in UTF-8" if byte in NEVER_IN_UTF8 else "missing"

    return [ByteUse(byte, coverage(byte), int(holders[byte])) for byte in range(256)]


def number_coverage(backend: Backend) -> list[NumberUse]:
    """Each number is really encoded, since a pre-tokenizer that splits digits overrules the vocabulary."""
    return [_number_use(backend, number) for number in range(1000)]


def _number_use(backend: Backend, number: int) -> NumberUse:
    digits = str(number)
    bare, spaced = _pieces(backend, digits), _pieces(backend, f" {digits}")
    visible, visible_spaced = ([text.strip() for _, text in pieces if text.strip()] for pieces in (bare, spaced))
    if visible == [digits] and len(bare) > 1:
        coverage = "one token, plus a space token"
    elif visible == [digits]:
        coverage = "one token" if visible_spaced == [digits] else "only without a space"
    elif visible_spaced == [digits]:
        coverage = "only after a space"
    else:
        coverage = "several tokens" if "".join(visible) == digits else "no token"
    ids = dict.fromkeys(token_id for token_id, text in bare + spaced if text.strip() and text != _UNKNOWN)
    return NumberUse(number, coverage, "|".join(text.strip() or "·" for _, text in bare), tuple(ids))


def _pieces(backend: Backend, text: str) -> list[tuple[int, str]]:
    """The id and text of each token. Empty if the library has no token for some of the text."""
    try:
        ids = backend.encode(text)
    except LibraryError as error:
        if error.is_panic:
            raise
        return []
    pieces = backend.pieces(ids)
    return [(each, _UNKNOWN if pieces[each].kind == Kind.UNKNOWN else pieces[each].text) for each in ids]


def families(backend: Backend) -> Families:
    table = token_table(backend)
    words = dict(_words(table))
    sizes = {word: size for word, size in Counter(words.values()).items() if size > 1}
    # Among families of one size, a word says more than a letter or two does.
    largest = nlargest(_MOST_RANKED, sizes, key=lambda word: (sizes[word], len(word) > 2))
    members: dict[str, list[VocabularyEntry]] = {word: [] for word in largest}
    for row, word in words.items():
        if word in members:
            members[word].append(table.entry(row))
    return Families(len(sizes), sum(sizes.values()), tuple(Family(word, tuple(members[word])) for word in largest))
