"""A vocabulary reduced to numbers, so that it leaves its worker cheaply and is matched without a loop."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from explorer.analysis.overlap.records import Lexicon, Marks
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.arrays import Ints
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import unescaped


@once_per_backend
def lexicon(backend: Backend) -> Lexicon:
    table, spelling = token_table(backend), backend.spec.spelling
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


def piece_digests(backend: Backend) -> Ints:
    return _digests(token_table(backend).pieces)


def _digests(texts: Iterable[str]) -> Ints:
    """Python's own `hash` differs between processes. Odds of a collision in a million tokens: 1 in 30 million."""
    return np.frombuffer(b"".join([blake2b(unescaped(text), digest_size=8).digest() for text in texts]), np.int64)
