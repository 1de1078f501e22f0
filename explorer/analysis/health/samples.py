"""Texts that suit a tokenizer, made from its own vocabulary, so that a protein tokenizer is tried on proteins."""

import numpy as np

from explorer.analysis.vocabulary.table import token_table
from explorer.tokenizer.engine import Engine

_LONGEST_WORD = 12


def own_word(engine: Engine) -> str:
    """The text of one ordinary token, by preference an early one of a few letters."""
    table = engine.derived(token_table)
    usable = table.is_ordinary & ~table.is_partial & (table.char_counts <= _LONGEST_WORD)
    wordlike = usable & table.is_kind("word start", "word end", "letters")
    for candidates in (wordlike & (table.char_counts > 3), wordlike, usable):
        texts: list[str] = [table.texts[row].strip() for row in np.flatnonzero(candidates)[:2000].tolist()]
        if found := [*filter(str.isalpha, texts), *filter(str.isalnum, texts)]:
            return found[0]
    return "a"


def own_text(engine: Engine, *inserted: str) -> str:
    """The tokenizer's own word, with something else between its repeats."""
    word = engine.derived(own_word)
    separator = " " if len(word) > 1 else ""
    return separator.join([word, *(part for each in inserted for part in (each, word))])
