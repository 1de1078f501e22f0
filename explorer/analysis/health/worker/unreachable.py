"""Findings about tokens that a model will seldom or never see."""

from collections import Counter
from collections.abc import Iterator

import regex

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.worker.samples import own_word
from explorer.analysis.health.worker.specials import unregistered
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend, pre_tokens
from explorer.wording import counted, quoted

_REASONS = {
    "unreachable-no-merge": (
        "no merge builds {}",
        "To add a whole word, use add_tokens(). Otherwise add merges that build it from its parts.",
    ),
    "unreachable-merge-order": (
        "the merges that build {} never come up: earlier merges take the letters another way",
        "This comes of editing or joining lists of merges. Train again, or leave them as unused ids.",
    ),
    "unreachable-outscored": (
        "a split into other pieces always scores higher than keeping {} whole",
        "Raise their scores, or leave them as unused ids.",
    ),
    "unreachable-too-long": (
        "the model looks up no piece that is longer than max_input_chars_per_word",
        "Raise max_input_chars_per_word, or leave them as unused ids.",
    ),
    "unreachable-normalizer": (
        "the normalizer changes the text before the model could see {}",
        "Train with the normalizer that will be used, or leave them as unused ids.",
    ),
    "unreachable-pre-tokenizer": (
        "the pre-tokenizer never hands the model a word with room for {}",
        "Train with the pre-tokenizer that will be used, or leave them as unused ids.",
    ),
    "unreachable-added-token": (
        "the added token {culprits} is cut out of the text first, even inside a word",
        "Set single_word on {culprits}, or leave them as unused ids.",
    ),
}
# Names such as [unused7] and <extra_id_0>.
_RESERVED = regex.compile(r"▁?[\[<](?=.*([a-z]{3}|[A-Z]{3}|0x))[^\s\[\]<>]{1,60}[\]>]|madeupword\d+")
# Sound tokenizers have a few unreachable tokens. This share of the vocabulary suggests a mistake.
_ALARMING_SHARE = 0.05
_MOST_BLAMED = 2000


def report_unreachable(backend: Backend, codes_by_row: dict[int, str]) -> Iterator[Finding]:
    table, reported_elsewhere = token_table(backend), set(unregistered(backend))
    reserved: list[int] = []
    for code, (reason, remedy) in _REASONS.items():
        rows: list[int] = []
        for row, found in codes_by_row.items():
            if found == code and table.pieces[row] not in reported_elsewhere:
                (reserved if _RESERVED.fullmatch(table.pieces[row]) else rows).append(row)
        if rows:
            alarming = code == "unreachable-no-merge" or len(rows) > _ALARMING_SHARE * len(table.ids)
            culprits = quoted(_culprits(backend, rows)) if code == "unreachable-added-token" else ""
            if code == "unreachable-too-long":
                reason, remedy = _too_long_or_empty([table.texts[row] for row in rows], reason, remedy)
            yield Finding(
                code,
                "warning" if alarming else "note",
                f"{counted(len(rows), 'token')} can never come out of a text, because "
                f"{reason.format('it' if len(rows) == 1 else 'them', culprits=culprits)}. "
                "A model never learns what such a token means.",
                remedy.format(culprits=culprits),
                tuple(table.ids[rows].tolist()),
                next(filter(None, (_example(backend, row) for row in rows)), None),
            )
    if reserved:
        yield Finding(
            "reserved-tokens",
            "note",
            f"No text produces {counted(len(reserved), 'token that looks', 'tokens that look')} like a placeholder. "
            "Such ids are usually kept free on purpose.",
            "To put one to use, register it with add_special_tokens().",
            tuple(sorted(table.ids[reserved].tolist())),
        )


def _too_long_or_empty(texts: list[str], reason: str, remedy: str) -> tuple[str, str]:
    if not any(texts):
        return "a piece must have some text", "Leave the id unused."
    return reason if all(texts) else f"{reason}, nor an empty one", remedy


def _culprits(backend: Backend, rows: list[int]) -> list[str]:
    """The added tokens that are matched in these tokens' texts, the commonest first."""
    table = token_table(backend)
    found = (word.added_id for row in rows[:_MOST_BLAMED] for word in pre_tokens(backend, table.texts[row]))
    return [backend.added[key].content for key, _ in Counter(found).most_common() if key is not None]


def _example(backend: Backend, row: int) -> str | None:
    """The text that one would expect to give the token."""
    table = token_table(backend)
    if table.is_partial[row] or not table.texts[row].strip():
        return None
    continues = backend.spec.spelling.continues_word(table.pieces[row])
    return own_word(backend) + table.texts[row] if continues else table.texts[row]


def check_partial(backend: Backend) -> Iterator[Finding]:
    table = token_table(backend)
    if token_ids := table.ids[table.is_kind("partial UTF-8")].tolist():
        yield Finding(
            "partial-utf8",
            "note",
            f"{counted(len(token_ids), 'token holds', 'tokens hold')} part of a character, besides the single bytes. "
            "That is normal for a byte-level tokenizer, but such a token cannot be decoded alone.",
            "When decoding a stream, keep bytes back until they make a whole character.",
            tuple(token_ids),
        )
