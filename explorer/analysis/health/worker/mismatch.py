"""A pipeline that spells text one way, over a vocabulary that spells it another. No piece with a space is then used."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.decoder import fitting_decoders
from explorer.analysis.health.worker.samples import own_text
from explorer.analysis.vocabulary.worker.spaces import (
    BYTE_SPACE,
    PLAIN_SPACE,
    SPACE_MARK,
    space_that_the_pipeline_misses,
)
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, patterns
from explorer.tokenizer.backend import Backend, align
from explorer.tokenizer.editing import Edit
from explorer.tokenizer.patterns import byte_level, split_on
from explorer.tokenizer.pieces import FALLBACK_PIECES, Kind, space_mark_of
from explorer.tokenizer.spec import Spec
from explorer.wording import quote

_STYLES = {
    BYTE_SPACE: "byte-level (a space is Ġ)",
    SPACE_MARK: "in SentencePiece's style (a space is ▁)",
    PLAIN_SPACE: "in plain characters",
}
_PATTERNS = {
    "GPT-2's regex": patterns.GPT2,
    "GPT-2's regex, with marks kept": patterns.GPT2_WITH_MARKS,
    "GPT-4's regex": patterns.LLAMA3,
    "GPT-4o's regex": patterns.GPT4O,
}
_TOLERATED_MISFITS = 0.002
_MOST_TRIED = 40_000


class _Candidate(NamedTuple):
    about: str
    pre_tokenizers: tuple[c.PreTokenizer, ...]


def check_pipeline(backend: Backend) -> Iterator[Finding]:
    if not (space := space_that_the_pipeline_misses(backend)):
        return
    spelling = backend.spec.spelling
    if spelling.byte_level:
        pipeline = f"ByteLevel writes a space as {BYTE_SPACE}, and all but ASCII as bytes"
    elif spelling.space_mark:
        pipeline = f"the pipeline writes a space as {quote(spelling.space_mark)}"
    else:
        pipeline = f"nothing in the pipeline writes a space as {space}"
    needed = {BYTE_SPACE: "Restore ByteLevel", SPACE_MARK: "Restore Metaspace", PLAIN_SPACE: "Remove that step"}[space]
    fix, example = _fix(backend, space)
    yield Finding(
        "pipeline-mismatch",
        "error",
        f"The vocabulary is {_STYLES[space]}, but {pipeline}. So no piece with a space is ever used, and spaces are "
        "lost or get the wrong ids.",
        f"{needed}, in the pre-tokenizer and the decoder, and add no tokens. If another program saved this file, go "
        "back to the original.",
        example=example or own_text(backend, own_text(backend)),
        fix=fix,
    )


def _fix(backend: Backend, space: str) -> tuple[Fix | None, str | None]:
    """A fix only if the copy then gives a text back; and that text, which shows the fault."""
    spec, edits = backend.spec, list[Edit]()
    candidates = list(_candidates(spec, space, _without_spelling(spec, spec.pre_tokenizers)))
    edits.append(partial(replace, normalizers=_without_spelling(spec, spec.normalizers)))
    if spec.spelling.byte_fallback and not any(piece in spec.vocab for piece in FALLBACK_PIECES):
        edits.append(partial(editing.change_model, byte_fallback=False))
    respelled = replace(editing.edited(spec, edits), pre_tokenizers=candidates[0].pre_tokenizers)
    table = token_table(Backend(respelled))
    rows = np.flatnonzero(table.is_ordinary & ~table.is_partial & (table.char_counts > 1))
    texts = [table.texts[row] for row in rows[:: len(rows) // _MOST_TRIED + 1].tolist()]
    misfits = [_misfits(candidate, texts) for candidate in candidates]
    if min(misfits) > _TOLERATED_MISFITS * len(texts):
        return None, None

    best = candidates[misfits.index(min(misfits))]
    edits.append(partial(replace, pre_tokenizers=best.pre_tokenizers, decoders=fitting_decoders(respelled)))
    copy = Backend(editing.edited(spec, edits))
    example = own_text(copy, own_text(copy)) if " " in own_text(copy, "") else " ".join([own_text(copy)] * 2)
    tokens = align(copy, example)
    if (tokens.kinds == Kind.UNKNOWN).any() or copy.decode(tokens.ids.tolist()).strip() != example:
        return None, example
    change = (
        f"Use {best.about}, and a decoder to match. No token is added. The file no longer says how words were cut, "
        "so a few texts may get other ids than the original gave."
    )
    return Fix(change, partial(editing.edited, edits=edits)), example


def _without_spelling[T: c.Component](spec: Spec, steps: tuple[T, ...]) -> tuple[T, ...]:
    """The steps that have no part in how a space is written."""
    marks = {*map(space_mark_of, spec.normalizers), SPACE_MARK}
    return tuple(
        step
        for step in steps
        if not isinstance(step, c.ByteLevel | c.ByteLevelNormalizer | c.SplitAtWhitespace)
        and not space_mark_of(step)
        and not (isinstance(step, c.Prepend) and step.prepend in marks)
    )


def _candidates(spec: Spec, space: str, kept: tuple[c.PreTokenizer, ...]) -> Iterator[_Candidate]:
    """The likeliest first. The file no longer says how words were cut, so the pieces must show it."""
    if space == SPACE_MARK:
        about = "Metaspace, with a ▁ before the text as is usual"
        yield from (_Candidate(about, (*kept, c.Metaspace(SPACE_MARK, "first", split))) for split in (True, False))
        return
    last, name = ([byte_level(use_regex=False)], "ByteLevel") if space == BYTE_SPACE else ([], "plain characters")
    cut_already = any(isinstance(step, c.Split) for step in kept)
    had_regex = any(isinstance(step, c.ByteLevel) and step.use_regex for step in spec.pre_tokenizers)
    if (space == BYTE_SPACE or had_regex) and not cut_already:
        for title, pattern in _PATTERNS.items():
            yield _Candidate(f"{name} and {title}, which fits the pieces", (*kept, split_on(pattern), *last))
    if cut_already or space == PLAIN_SPACE:
        yield _Candidate(name, (*kept, *last))


def _misfits(candidate: _Candidate, texts: list[str]) -> int:
    """How many pieces it would cut apart."""
    backend = Backend(Spec(pre_tokenizers=candidate.pre_tokenizers))
    return sum(len(backend.pre_tokenize(text)) > 1 for text in texts)
