"""Lay a skeleton's rendering over the real one, to find where the messages' own strings are."""

import json
from collections.abc import Iterator

from explorer.analysis.chat.records import Span


def fit(text: str, literals: list[str], values: list[str], is_lenient: bool) -> list[Span] | None:
    """The span of each value, if the text is the literals with the values between them.

    With `is_lenient`, whatever lies between two literals is taken for the value, as the template rewrote it.
    """
    if not text.startswith(literals[0]):
        return None
    spans, position = [], len(literals[0])
    for index, value in enumerate(values, 1):
        following = literals[index]
        end = position + len(value)
        if not (text.startswith(value, position) and text.startswith(following, end)):
            end = _end_of_rewritten(text, position, value, following)
        if is_lenient and index == len(values):
            end = len(text) - len(following) if text.endswith(following, position) else -1
        elif is_lenient and end < 0:
            end = text.find(following, position)
        if end < 0:
            return None
        spans.append((position, end))
        position = end + len(following)
    return spans if position == len(text) else None


def _end_of_rewritten(text: str, position: int, value: str, following: str) -> int:
    return next((position + len(each) for each in _spellings(value) if text.startswith(each + following, position)), -1)


def _spellings(value: str) -> Iterator[str]:
    for strip in (str.strip, str.lstrip, str.rstrip):
        yield strip(value)
        yield strip(value, "\n")
    yield json.dumps(value, ensure_ascii=False)[1:-1]
    yield repr(value)[1:-1]
