"""A tokenizer's regex taken apart, never run. Python's own parser is private, and reads another dialect."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_PARTS = re.compile(
    r"""(?P<property>\\[pP](?:\{[^}]*\}|[A-Z]))
      | (?P<code>\\[xuU]\{[0-9A-Fa-f]{1,6}\}|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\\U[0-9A-Fa-f]{8})
      | (?P<escape>\\.)
      | (?P<posix>\[:\^?[a-z]+:\])
      | (?P<bracket>\[\^?\]?)
      | (?P<flags>\(\?[a-zA-Z]*(?:-[a-zA-Z]+)?[:)])
      | (?P<group>\((?:\?(?:[=!>]|<[=!]|P?<\w+>))?(?![?*]))
      | (?P<repeat>(?:\{\d+(?:,\d*)?\}|\{,\d+\}|[*+?])[+?]?)
      | (?P<other>--|~~|\(..?|.)""",
    re.VERBOSE | re.DOTALL,
)
# Inside brackets, parentheses and repeat signs are ordinary characters.
_CLASS_PARTS = re.compile(
    _PARTS.pattern[: _PARTS.pattern.index("| (?P<flags>")] + r"| (?P<other>--|~~|.)", re.VERBOSE | re.DOTALL
)


class Group(NamedTuple):
    opening: str  # such as "(", "(?:" or "(?!"; empty for the whole pattern
    alternatives: list[list[RegexNode]]


class Repeat(NamedTuple):
    body: RegexNode
    least: int
    most: int | None


# A string is a character, an escape, a whole class in brackets, or flags such as "(?i)".
type RegexNode = str | Group | Repeat


def regex_parts(pattern: str) -> Iterator[tuple[str, str, int]]:
    """Each part's kind and text, and how many brackets are open before it."""
    position = depth = 0
    while part := (_CLASS_PARTS if depth else _PARTS).match(pattern, position):
        yield str(part.lastgroup), part[0], depth
        if part.lastgroup == "bracket":
            depth += 1
        elif depth and part[0] == "]":
            depth -= 1
        position = part.end()


def parse_regex(pattern: str) -> Group:
    """For a pattern that the library has accepted. An invalid one gives some tree, and no error."""
    open_groups = [whole := Group("", [[]])]
    for kind, part, class_depth in regex_parts(pattern):
        terms = open_groups[-1].alternatives[-1]
        if class_depth:
            terms[-1] = f"{terms[-1]}{part}"
        elif kind == "group" or (kind == "flags" and part.endswith(":")):
            terms.append(group := Group(part, [[]]))
            open_groups.append(group)
        elif part == ")" and len(open_groups) > 1:
            open_groups.pop()
        elif part == "|":
            open_groups[-1].alternatives.append([])
        elif kind == "repeat" and terms:
            terms[-1] = Repeat(terms[-1], *_bounds(part))
        else:
            terms.append(part)
    return whole


def _bounds(repeat: str) -> tuple[int, int | None]:
    if not repeat.startswith("{"):
        return {"*": (0, None), "+": (1, None), "?": (0, 1)}[repeat[0]]
    least, comma, most = repeat.rstrip("+?").strip("{}").partition(",")
    return int(least[:9] or 0), int((most if comma else least)[:9] or 0) or None
