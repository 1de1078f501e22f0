"""A vocabulary reduced to numbers, so that it leaves its worker cheaply and is matched without a loop."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, NamedTuple

import numpy as np

from explorer.analysis.vocabulary.table import Bools, token_table
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import unescaped

Marks = Literal["starts", "ends", "nothing"]  # which edge of a word the pieces show


class Lexicon(NamedTuple):
    """Columns with the rows of the token table."""

    ids: Ints
    texts: Ints  # a digest of each token's bytes, without the mark
    marked: Bools
    is_fallback: Bools
    is_ordinary: Bools  # neither special nor added
    is_basic: Bools  # a special token or a single character, of which every vocabulary starts with hundreds
    scripts: Ints  # positions in `script_names`
    script_names: list[str]
    marks: Marks

    @property
    def meanings(self) -> Ints:
        """Equal for `Ġthe`, `▁the` and WordPiece's `the`, and for `ing` and `##ing`."""
        return np.where(self.marked, ~self.texts, self.texts)


def lexicon(engine: Engine) -> Lexicon:
    return engine.derived(_lexicon)


def _lexicon(engine: Engine) -> Lexicon:
    table, spelling = engine.derived(token_table), engine.spelling
    texts = table.meanings
    marks: Marks
    if spelling.prefix:
        marks, marked = "starts", table.starts_word & ~table.is_kind("special", "single byte")
    elif spelling.suffix:
        marks, marked = "ends", np.fromiter(map(spelling.ends_word, table.pieces), bool)
    else:
        marked = table.starts_word & (table.char_counts > 1)
        texts = [text[1:] if has_space else text for text, has_space in zip(texts, marked.tolist(), strict=True)]
        has_starts = spelling.byte_level or spelling.space_mark or table.is_kind("word start").any()
        marks = "starts" if has_starts else "nothing"
    names = [*table.script_names, "No script"]
    is_fallback = table.is_kind("single byte") & (not spelling.byte_level)
    is_basic = table.is_kind("special") | (table.char_counts <= 1)
    scripts = table.scripts % len(names)
    return Lexicon(table.ids, _digests(texts), marked, is_fallback, table.is_ordinary, is_basic, scripts, names, marks)


def piece_digests(engine: Engine) -> Ints:
    return _digests(engine.derived(token_table).pieces)


def _digests(texts: Iterable[str]) -> Ints:
    """Python's own `hash` differs between processes. Odds of a collision in a million tokens: 1 in 30 million."""
    return np.frombuffer(b"".join([blake2b(unescaped(text), digest_size=8).digest() for text in texts]), np.int64)
