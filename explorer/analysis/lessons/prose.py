"""A lesson's prose: paragraphs of plain text, **bold**, `code` and {figures}."""

import json
import re
from typing import Literal, NamedTuple

from explorer.errors import ExplorerError


class Phrase(NamedTuple):
    style: Literal["plain", "bold", "code"]
    text: str


class Figure(NamedTuple):
    """`{tokens}`, `{tokens "some text"}` or `{tokens "some text" 2}`."""

    name: str
    text: str | None  # None is whatever the example's box holds
    tokenizer: int  # its place in the lesson's list, from 1


Paragraph = tuple[Phrase | Figure, ...]
Prose = tuple[Paragraph, ...]

_PART = re.compile(
    r"""
      `(?P<code>[^`]+)`
    | \*\*(?P<bold>[^*{}`]+)\*\*
    | \{\s*(?P<name>\w+) \s*(?P<text>"(?:[^"\\]|\\.)*")? \s*(?P<tokenizer>[0-9]{1,3})? \s*\}
    | (?P<stray>[{}])
    | (?P<blank_line>\n\s*\n)
    | (?P<plain>.[^`*{}\n]*)
    """,
    re.VERBOSE | re.DOTALL,
)


def parse_prose(source: str) -> Prose:
    paragraphs: list[list[Phrase | Figure]] = [[]]
    for match in _PART.finditer(source := source.strip()):
        if match["stray"]:
            near = source[max(match.start() - 10, 0) : match.start() + 30]
            raise ExplorerError(
                f"The brace in {near!r} is not a figure.",
                'Write {tokens} or {tokens "some text" 2}, with straight quotes, or put the brace in `backticks`.',
            )
        if match["blank_line"]:
            paragraphs.append([])
        else:
            paragraphs[-1].append(_part(match))
    return tuple(tuple(parts) for parts in paragraphs if parts)


def _part(match: re.Match[str]) -> Phrase | Figure:
    if match["code"]:
        return Phrase("code", match["code"])
    if match["bold"]:
        return Phrase("bold", match["bold"])
    if not match["name"]:
        return Phrase("plain", match["plain"])
    try:
        text = json.loads(match["text"], strict=False).encode().decode() if match["text"] else None
    except ValueError:  # also a lone surrogate
        raise ExplorerError(rf"{match[0]} has a backslash that is not \n, \t, \" or \\.", r"Double it.") from None
    return Figure(match["name"], text, int(match["tokenizer"] or 1))


def figures_in(*prose: Prose) -> list[Figure]:
    return [part for each in prose for paragraph in each for part in paragraph if isinstance(part, Figure)]
