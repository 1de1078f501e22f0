"""Texts that suit a tokenizer, made from its own vocabulary, so that a protein tokenizer is tried on proteins."""

import string
from collections import Counter

import numpy as np

from explorer.analysis.vocabulary.worker.characters import COMMON, MIXED, script_name
from explorer.analysis.vocabulary.worker.table import NO_SCRIPT, token_table
from explorer.tokenizer.backend import Backend, align, once_per_backend, pre_tokens
from explorer.tokenizer.components import Replace, Split
from explorer.tokenizer.pieces import Kind

_LONGEST_WORD = 12
_OWN_SHARE = 0.1  # of the tokens that have a script
_ZEROS = [code for code in range(0x660, 0x1C60) if chr(code).isdecimal() and int(chr(code)) == 0]

# A regex that backtracks exponentially gives up on a run of this length.
_RUN = 64
_MOST_RUNS = 80


@once_per_backend
def own_word(backend: Backend) -> str:
    """The text of one ordinary token, by preference an early one of a few letters."""
    table = token_table(backend)
    usable = table.is_ordinary & ~table.is_partial & (table.char_counts <= _LONGEST_WORD)
    wordlike = usable & table.is_kind("word start", "word end", "letters")
    for candidates in (wordlike & (table.char_counts > 3), wordlike, usable, table.is_kind("added")):
        texts: list[str] = [table.texts[row].strip() for row in np.flatnonzero(candidates)[:2000].tolist()]
        if found := [*filter(str.isalpha, texts), *filter(str.isalnum, texts)]:
            return found[0]
    return "a"


def own_text(backend: Backend, *inserted: str) -> str:
    """The tokenizer's own word, with something else between its repeats."""
    word = own_word(backend)
    separator = " " if len(word) > 1 else ""
    return separator.join([word, *(part for each in inserted for part in (each, word))])


@once_per_backend
def own_scripts(backend: Backend) -> list[str]:
    """Those in which much of the vocabulary is written, the commonest first."""
    table = token_table(backend)
    scripts = table.scripts[(table.scripts != NO_SCRIPT) & ~table.is_kind("single byte")]
    counts = Counter(dict(zip(table.script_names, np.bincount(scripts).tolist(), strict=False)))
    del counts[COMMON], counts[MIXED]
    return [script for script, count in counts.most_common() if count >= max(_OWN_SHARE * counts.total(), 1)]


def own_words(backend: Backend, script: str) -> list[str]:
    """A few words in one of its own scripts, by preference whole tokens of some length."""
    table = token_table(backend)
    usable = (table.scripts == table.script_names.index(script)) & ~table.is_kind("special", "number", "punctuation")
    rows = np.flatnonzero(usable & (table.starts_word | (not table.starts_word.any())))
    rows = rows if len(rows) else np.flatnonzero(usable)
    texts = [table.texts[row].strip() for row in rows[:2000].tolist()]
    words = [text for text in texts if text[:1].isalpha() and text.isprintable() and len(text) <= _LONGEST_WORD]
    return sorted(dict.fromkeys(words), key=lambda word: len(word) < 3)[:4]


@once_per_backend
def own_digits(backend: Backend) -> list[str]:
    """The ten ASCII digits, and those of each of its own scripts that has its own."""
    zeros = [zero for zero in _ZEROS if script_name(chr(zero)) in own_scripts(backend)]
    return [string.digits, *("".join(map(chr, range(zero, zero + 10))) for zero in zeros)]


def has_pieces_for(backend: Backend, text: str) -> bool:
    tokens = align(backend, text)
    return bool(len(tokens.ids)) and not len(tokens.lost) and not (tokens.kinds == Kind.UNKNOWN).any()


def probe_texts(backend: Backend) -> list[str]:
    """An ordinary text, then long runs of the characters that the pipeline's patterns name. Each may end a worker."""
    patterns = "".join(step.pattern.text for step in backend.spec.before_model if isinstance(step, Replace | Split))
    chars = list(dict.fromkeys(f"aA0 \n.{patterns}"))[:_MOST_RUNS] if patterns else []
    runs = (char * _RUN + ("é" if char == "!" else "é!") for char in chars)
    return [own_text(backend), "Héllo, wörld 123\n中文 🍓", *runs]


def probe(backend: Backend, text: str) -> None:
    """The model is left out, so that a missing piece is not taken for a crash."""
    list(pre_tokens(backend, text))
