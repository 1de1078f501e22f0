"""From spans of a chat's text to its tokens: who wrote each, and whether it is trained on."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.analysis.chat.records import MARKER, Rendering, Span
from explorer.arrays import Bools, Ints, edges_of
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.outline import OffsetRules
from explorer.tokenizer.pieces import Kind

_THINKING_TAGS = ("<think>", "</think>")


class ChatSpans(NamedTuple):
    """Each has a row of start and end for each span, in order."""

    from_messages: Ints
    worked_out: Ints  # to train on, where the template has no markers
    marked: Ints  # by {% generation %}


class TokenMarks(NamedTuple):
    from_message: Bools  # whether a message wrote any of it
    trained: Bools
    typed_special: Bools  # whether it is a special token that a message holds


def spans_of(renderings: Sequence[Rendering]) -> ChatSpans:
    """In their texts laid end to end."""
    offsets = edges_of(np.array([len(each.text) for each in renderings], np.int64))[:-1]

    def joined(lists: list[list[Span]]) -> Ints:
        edges = np.fromiter(chain.from_iterable(chain.from_iterable(lists)), np.int64)
        return edges.reshape(-1, 2) + offsets.repeat(list(map(len, lists)))[:, None]

    return ChatSpans(
        joined([each.from_messages for each in renderings]),
        joined([[] if each.has_markers else each.trained or [] for each in renderings]),
        joined([each.trained or [] if each.has_markers else [] for each in renderings]),
    )


def token_marks(tokens: Alignment, spans: ChatSpans, rules: OffsetRules, template: str) -> TokenMarks:
    starts, ends = _with_inserted_spaces_moved(tokens, rules)
    from_message, trained = (
        _overlapping(starts, ends, spans.from_messages),
        _overlapping(starts, ends, spans.worked_out),
    )
    if len(spans.marked):
        trained |= _overlapping(*_library_offsets(tokens, starts, ends, rules), spans.marked)
    return TokenMarks(from_message, trained, _typed_specials(tokens, from_message, trained, template))


def _with_inserted_spaces_moved(tokens: Alignment, rules: OffsetRules) -> tuple[Ints, Ints]:
    """An inserted ▁ goes with the character after it, even where Segment draws it on a discarded space."""
    starts = tokens.starts
    if rules.drops_spaces or rules.strip_right:
        is_space = np.isin(tokens.ids, [each for each, piece in tokens.pieces.items() if piece.data == b" "])
        may_be_inserted = rules.drops_spaces | np.isin(np.roll(tokens.ids, 1), rules.strip_right)
        starts = np.where(is_space & may_be_inserted, tokens.ends, starts)
    return starts, np.maximum(tokens.ends, starts + 1)


def _overlapping(starts: Ints, ends: Ints, spans: Ints) -> Bools:
    if not len(spans):
        return np.zeros(len(starts), bool)
    following = np.maximum.accumulate(spans[:, 1]).searchsorted(starts, side="right")
    overlaps: Bools = ends > np.append(spans[:, 0], np.iinfo(np.int64).max)[following]
    return overlaps


def _library_offsets(tokens: Alignment, starts: Ints, ends: Ints, rules: OffsetRules) -> tuple[Ints, Ints]:
    """The mask of transformers goes by these, and so may leave out a space or take in a header's token."""
    if rules.trims_spaces:
        known = sorted(tokens.pieces)
        spaces = np.array([_outer_spaces(tokens.pieces[each].raw) for each in known], np.int64).reshape(-1, 2)
        leading, trailing = spaces[np.searchsorted(known, tokens.ids)].T
        starts = np.minimum(starts + leading, ends)
        return starts, np.maximum(ends - trailing, starts)
    before, after = np.append(starts[:1], ends[:-1]), np.append(starts[1:], ends[-1:])
    return (
        np.where(np.isin(tokens.ids, rules.strip_left), np.minimum(before, starts), starts),
        np.where(np.isin(tokens.ids, rules.strip_right), np.maximum(after, ends), ends),
    )


def _outer_spaces(piece: str) -> tuple[int, int]:
    piece = piece.replace("Ġ", " ")
    return len(piece) - len(piece.lstrip()), len(piece) - len(piece.rstrip())


def _typed_specials(tokens: Alignment, from_message: Bools, trained: Bools, template: str) -> Bools:
    """An added token that the template writes counts as special, except in an answer, which may hold a <tool_call>."""
    typed: Bools = from_message & ((tokens.kinds == Kind.SPECIAL) | (tokens.kinds == Kind.ADDED))
    ids, in_answer = tokens.ids[typed], trained[typed]
    found = {each: tokens.pieces[each] for each in np.unique(ids).tolist()}
    added = {each: piece.raw for each, piece in found.items() if piece.kind == Kind.ADDED}
    ordinary = [each for each, raw in added.items() if not (re.fullmatch(MARKER, raw) and raw in template)]
    for_answers = [each for each, piece in found.items() if each in added or piece.raw in _THINKING_TAGS]
    typed[typed] = ~np.isin(ids, ordinary) & ~(in_answer & np.isin(ids, for_answers))
    return typed
