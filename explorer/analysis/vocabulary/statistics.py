"""Figures about a whole vocabulary, and the tokens that stand out in it. All of this runs in the worker."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from explorer.analysis.vocabulary.characters import COMMON, MIXED
from explorer.analysis.vocabulary.table import NO_SCRIPT, Entry, TokenTable, token_table
from explorer.tokenizer.engine import Engine, is_library_failure
from explorer.tokenizer.pieces import NEVER_IN_UTF8, Kind, unescaped

_MOST_RANKED = 12
_UNKNOWN = "?"


@dataclass(frozen=True)
class Figures:
    """Lengths are of the model's own pieces, without added and special tokens."""

    tokens: int
    special: int
    added: int
    single_bytes: int
    partial: int  # longer tokens that are not valid UTF-8 alone
    scripts: int
    mean_chars: float
    mean_bytes: float
    longest_chars: int
    has_digits: bool
    has_families: bool


class ByteUse(NamedTuple):
    byte: int
    coverage: str
    tokens: int  # how many contain it


class NumberUse(NamedTuple):
    number: int
    coverage: str
    pieces: str  # with "|" between, and "·" for a token that is only a space
    ids: tuple[int, ...]  # of its tokens, with and without a space before it


class Family(NamedTuple):
    word: str
    members: tuple[Entry, ...]


class Families(NamedTuple):
    """Tokens that differ only by case, or by whether they begin a word."""

    families: int
    tokens: int
    largest: tuple[Family, ...]


def figures(engine: Engine) -> Figures:
    table = engine.derived(token_table)
    ordinary = table.is_ordinary
    count = max(int(ordinary.sum()), 1)
    scripts = {
        table.script_names[script] for script in np.flatnonzero(np.bincount(table.scripts[table.scripts != NO_SCRIPT]))
    }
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


def longest(engine: Engine) -> list[tuple[int, str, str, int]]:
    table = engine.derived(token_table)
    rows = np.flatnonzero(table.is_ordinary)
    rows = rows[np.argsort(-table.char_counts[rows], kind="stable")[:_MOST_RANKED]]
    return [(*table.entry(row), int(table.char_counts[row])) for row in rows.tolist()]


def byte_coverage(engine: Engine) -> list[ByteUse]:
    table = engine.derived(token_table)
    data = np.frombuffer(unescaped("".join(table.meanings)), np.uint8)
    rows = np.repeat(np.arange(len(table.ids)), table.byte_counts)
    pairs = np.sort((rows * 256 + data)[table.is_ordinary[rows]])
    holders = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % 256, minlength=256)
    alone = set(data[((table.byte_counts == 1) & ~table.is_kind("special"))[rows]].tolist())

    def coverage(byte: int) -> str:
        return "has a token" if byte in alone else "never in UTF-8" if byte in NEVER_IN_UTF8 else "missing"

    return [ByteUse(byte, coverage(byte), int(holders[byte])) for byte in range(256)]


def number_coverage(engine: Engine) -> list[NumberUse]:
    """Each number is really encoded, since a pre-tokenizer that splits digits overrules the vocabulary."""
    return [_number_use(engine, number) for number in range(1000)]


def _number_use(engine: Engine, number: int) -> NumberUse:
    digits = str(number)
    bare, spaced = _pieces(engine, digits), _pieces(engine, f" {digits}")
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


def _pieces(engine: Engine, text: str) -> list[tuple[int, str]]:
    """The id and text of each token. Empty if the library refuses the text."""
    try:
        ids = engine.library.encode(text).ids
    except Exception as error:
        if not is_library_failure(error):
            raise
        return []
    pieces = ((token_id, piece) for token_id in ids if (piece := engine.piece(token_id)))
    return [(token_id, _UNKNOWN if piece.kind == Kind.UNKNOWN else piece.text) for token_id, piece in pieces]


def families(engine: Engine) -> Families:
    table = engine.derived(token_table)
    words = dict(_words(table))
    sizes = {word: size for word, size in Counter(words.values()).items() if size > 1}
    # Among families of one size, a word says more than a letter or two does.
    largest = nlargest(_MOST_RANKED, sizes, key=lambda word: (sizes[word], len(word) > 2))
    members: dict[str, list[Entry]] = {word: [] for word in largest}
    for row, word in words.items():
        if word in members:
            members[word].append(table.entry(row))
    return Families(len(sizes), sum(sizes.values()), tuple(Family(word, tuple(members[word])) for word in largest))
