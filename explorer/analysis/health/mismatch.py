"""A pipeline that spells text one way, over a vocabulary that spells it another. No piece with a space is then used."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from explorer.analysis.health import edits
from explorer.analysis.health.decoder import fitting_decoder
from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.samples import own_text
from explorer.analysis.vocabulary.table import token_table
from explorer.tokenizer import word_patterns
from explorer.tokenizer.components import Stage, components, sequence_of
from explorer.tokenizer.document import Config
from explorer.tokenizer.encoding import align
from explorer.tokenizer.engine import Engine, build
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, Kind, space_mark_of
from explorer.tokenizer.settings import quote
from explorer.tokenizer.word_patterns import byte_level, split_on

_BYTE_SPACE, _MARK, _PLAIN_SPACE = BYTE_ALPHABET[ord(" ")], "▁", " "
_STYLES = {
    _BYTE_SPACE: "byte-level (a space is Ġ)",
    _MARK: "in SentencePiece's style (a space is ▁)",
    _PLAIN_SPACE: "in plain characters",
}
_PATTERNS = {
    "GPT-2's regex": word_patterns.GPT2,
    "GPT-2's regex, with marks kept": word_patterns.GPT2_WITH_MARKS,
    "GPT-4's regex": word_patterns.GPT4,
    "GPT-4o's regex": word_patterns.GPT4O,
}
_TELLING_SHARE = 0.05  # of the pieces; Maltese has the letter Ġ, and many vocabularies hold one stray ▁
_TOLERATED_MISFITS = 0.002
_MOST_TRIED = 40_000


class _Pipeline(NamedTuple):
    about: str
    pre_tokenizers: list[Config]


def check_pipeline(engine: Engine) -> Iterator[Finding]:
    if not (space := space_that_the_pipeline_misses(engine)):
        return
    spelling = engine.spelling
    if spelling.byte_level:
        pipeline = f"ByteLevel writes a space as {_BYTE_SPACE}, and all but ASCII as bytes"
    elif spelling.space_mark:
        pipeline = f"the pipeline writes a space as {quote(spelling.space_mark)}"
    else:
        pipeline = f"nothing in the pipeline writes a space as {space}"
    needed = {_BYTE_SPACE: "Restore ByteLevel", _MARK: "Restore Metaspace", _PLAIN_SPACE: "Remove that step"}[space]
    fix, example = _fix(engine, space)
    yield Finding(
        "pipeline-mismatch",
        "error",
        f"The vocabulary is {_STYLES[space]}, but {pipeline}. So no piece with a space is ever used, and spaces are "
        "lost or get the wrong ids.",
        f"{needed}, in the pre-tokenizer and the decoder, and add no tokens. If another program saved this file, go "
        "back to the original.",
        example=example or own_text(engine, own_text(engine)),
        fix=fix,
    )


def space_that_the_pipeline_misses(engine: Engine) -> str | None:
    """How the vocabulary spells a space, if that is not how the pipeline does."""
    table, spelling = engine.derived(token_table), engine.spelling
    pieces = [table.pieces[row] for row in np.flatnonzero(table.is_ordinary).tolist()]
    pieces = [piece for piece in pieces if not (piece.startswith("<0x") and piece in FALLBACK_PIECES)]
    written = spelling.space_mark or " "
    if spelling.byte_level:
        written = "".join(BYTE_ALPHABET[byte] for byte in written.encode())
    counts = {space: sum(space in piece for piece in pieces) for space in {*_STYLES, written}}
    space = max(_STYLES, key=counts.__getitem__)
    if counts[written] and counts[space] <= 10 * counts[written]:
        return None
    is_common = counts[space] >= _TELLING_SHARE * len(pieces) > 0
    alphabet = set(BYTE_ALPHABET)
    in_alphabet = sum(map(alphabet.issuperset, pieces))
    if not counts[space]:
        return _PLAIN_SPACE if spelling.byte_level and in_alphabet < (1 - _TELLING_SHARE) * len(pieces) else None
    if space == _BYTE_SPACE:
        has_bytes = len(alphabet.intersection(pieces)) >= 90
        return space if (is_common or has_bytes) and in_alphabet >= 0.99 * len(pieces) else None
    is_rewritten = written != _PLAIN_SPACE
    return space if is_common or (is_rewritten and space in engine.vocab) else None


def _fix(engine: Engine, space: str) -> tuple[Fix | None, str | None]:
    """A fix only if the copy then gives a text back; and that text, which shows the fault."""
    kept = {stage: _without_spelling(engine.config, stage) for stage in ("normalizer", "pre_tokenizer")}
    candidates = list(_candidates(engine, space, kept["pre_tokenizer"]))
    changes: Config = {"normalizer": sequence_of("normalizer", kept["normalizer"])}
    if engine.spelling.byte_fallback and not any(piece in engine.vocab for piece in FALLBACK_PIECES):
        changes["model"] = engine.model | {"byte_fallback": False}
    copy = engine.changed(**changes, pre_tokenizer=sequence_of("pre_tokenizer", candidates[0].pre_tokenizers))
    table = copy.derived(token_table)
    rows = np.flatnonzero(table.is_ordinary & ~table.is_partial & (table.char_counts > 1))
    texts = [table.texts[row] for row in rows[:: len(rows) // _MOST_TRIED + 1].tolist()]
    misfits = [_misfits(candidate, texts) for candidate in candidates]
    if min(misfits) > _TOLERATED_MISFITS * len(texts):
        return None, None
    best = candidates[misfits.index(min(misfits))]
    changes["pre_tokenizer"] = sequence_of("pre_tokenizer", best.pre_tokenizers)
    changes["decoder"] = fitting_decoder(copy)
    copy = engine.changed(**changes)
    example = own_text(copy, own_text(copy)) if " " in own_text(copy, "") else " ".join([own_text(copy)] * 2)
    tokens = align(copy, example)
    if (tokens.kinds == Kind.UNKNOWN).any() or copy.decode(tokens.ids.tolist()).strip() != example:
        return None, example
    made = [edits.setting(stage, to=value) for stage, value in changes.items() if stage != "model"]
    made += [edits.setting("model", "byte_fallback", to=False)] if "model" in changes else []
    change = (
        f"Use {best.about}, and a decoder to match. No token is added. The file no longer says how words were cut, "
        "so a few texts may get other ids than the original gave."
    )
    return Fix(change, tuple(made)), example


def _without_spelling(config: Config, stage: Stage) -> list[Config]:
    """The steps that have no part in how a space is written."""
    marks = {space_mark_of(step) for step in components(config, "normalizer")} | {_MARK}
    return [
        step
        for step in components(config, stage)
        if step["type"] not in ("ByteLevel", "Whitespace", "WhitespaceSplit", "BertPreTokenizer")
        and not space_mark_of(step)
        and step.get("prepend") not in marks
    ]


def _candidates(engine: Engine, space: str, kept: list[Config]) -> Iterator[_Pipeline]:
    """The likeliest first. The file no longer says how words were cut, so the pieces must show it."""
    if space == _MARK:
        for split in (True, False):
            step = {"type": "Metaspace", "replacement": _MARK, "prepend_scheme": "first", "split": split}
            yield _Pipeline("Metaspace, with a ▁ before the text as is usual", [*kept, step])
        return
    last, name = ([byte_level(use_regex=False)], "ByteLevel") if space == _BYTE_SPACE else ([], "plain characters")
    cut_already = any(step["type"] == "Split" for step in kept)
    cut_by_regex = space == _BYTE_SPACE or any(
        step.get("use_regex") for step in components(engine.config, "pre_tokenizer")
    )
    if cut_by_regex and not cut_already:
        for title, pattern in _PATTERNS.items():
            yield _Pipeline(f"{name} and {title}, which fits the pieces", [*kept, split_on(pattern), *last])
    if cut_already or space == _PLAIN_SPACE:
        yield _Pipeline(name, [*kept, *last])


def _misfits(pipeline: _Pipeline, texts: list[str]) -> int:
    """How many pieces this pipeline would cut apart."""
    pre_tokenizer = build({"pre_tokenizer": sequence_of("pre_tokenizer", pipeline.pre_tokenizers)}).pre_tokenizer
    return sum(len(pre_tokenizer.pre_tokenize_str(text)) > 1 for text in texts) if pre_tokenizer else 0
