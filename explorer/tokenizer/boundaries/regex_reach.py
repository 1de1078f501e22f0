"""Whether a pre-tokenizer's regex can look across a place where a separator follows a non-space, or a letter.

Whatever is not understood counts as able to look across.
"""

import re
from functools import reduce
from typing import NamedTuple

import regex

from explorer.tokenizer.regex_syntax import Group, RegexNode, Repeat, parse_regex

# What Oniguruma and the `regex` module both take for one character, or for a part of a class.
_SAME_IN_BOTH = (
    r"\\[pP]\{(?:[LMNPSZC][a-z]?|Han|Hiragana|Katakana|Hangul|Latin)\}|\\x[0-7]\w|\\u\w{4}|\\[sSdDwWnrtfv\W]"
)
_ONE_CHARACTER = re.compile(rf"{_SAME_IN_BOTH}|[^\\^$]|\[\^?(?:{_SAME_IN_BOTH}|[^\\\[&]|&(?!&))+\]")
_ONLY_WHITESPACE = re.compile(r"[ \t\r\n]|\\[strn \t\r\n]|\[(?:[ \t\r\n]|\\[strn])+\]")
_PLAIN_GROUP = re.compile(r"|\(|\(\?i?:|\(\?P?<\w+>")
# Oniguruma reads `a{2}+` as a repeat of a repeat, and `a{2}?` as an optional one.
_FOREIGN_REPEAT = re.compile(r"[\d,]\}\+|\{\d+\}\?")


class _Shape(NamedTuple):
    """What some match of a pattern can do."""

    empty: bool = True
    starts_with_separator: bool = False
    ends_with_left: bool = False  # with what may be on the left of the place
    crosses: bool = False

    def then(self, after: _Shape) -> _Shape:
        return _Shape(
            self.empty and after.empty,
            self.starts_with_separator or (self.empty and after.starts_with_separator),
            after.ends_with_left or (after.empty and self.ends_with_left),
            self.crosses or after.crosses or (self.ends_with_left and after.starts_with_separator),
        )


class Reach(NamedTuple):
    stays_on_one_side: bool
    always_matches_separator: bool


def reach(pattern: str, separator: str, letters: str = "") -> Reach:
    """How a regex behaves at `x<separator>`, where x is one of the `letters`, or else anything but whitespace."""
    tree = parse_regex(pattern)
    try:
        shape = _shape(tree, separator, letters)
        is_local = not (shape.crosses or shape.empty or _FOREIGN_REPEAT.search(pattern))
        return Reach(is_local, is_local and _always_matches(tree, separator))
    except regex.error, RecursionError:
        return Reach(False, False)


def _shape(node: RegexNode, separator: str, letters: str = "") -> _Shape:
    match node:
        case Repeat(body, least, most):
            once = _shape(body, separator, letters)
            return (once if most == 1 else once.then(once))._replace(empty=once.empty or least == 0)
        case Group(opening, alternatives):
            shapes = ([_shape(term, separator, letters) for term in terms] for terms in alternatives)
            each = [reduce(_Shape.then, in_turn, _Shape()) for in_turn in shapes]
            inner = _Shape(*map(any, zip(*each, strict=True)))
            if opening in ("(?=", "(?!"):  # a look ahead that a separator cannot satisfy takes it for the text's end
                return _Shape(starts_with_separator=inner.starts_with_separator, crosses=inner.crosses)
            return inner if _PLAIN_GROUP.fullmatch(opening) else _Shape(crosses=True)
        case "(?i)":
            return _Shape()
        case r"\z":  # after a non-space, it would take a cut for the text's end
            return _Shape(starts_with_separator=True)
    if not _ONE_CHARACTER.fullmatch(node):
        return _Shape(crosses=True)
    may_be_left = regex.search(node, letters) if letters else not _ONLY_WHITESPACE.fullmatch(node)
    return _Shape(False, _accepts(node, separator), bool(may_be_left))


def _accepts(character: str, separator: str) -> bool:
    return regex.fullmatch(character, separator) is not None


def _always_matches(node: RegexNode, separator: str) -> bool:
    """Whether one alternative is as simple as `\\s+`, so that a match starts at the separator whatever follows."""
    match node:
        case Repeat(body, least, _):
            return least == 1 and _always_matches(body, separator)
        case Group(opening, alternatives):
            needed = ([term for term in terms if not _is_skipped(term, separator)] for terms in alternatives)
            lone_terms = (terms[0] for terms in needed if len(terms) == 1)
            is_plain = _PLAIN_GROUP.fullmatch(opening) is not None
            return is_plain and any(_always_matches(term, separator) for term in lone_terms)
    return _accepts(node, separator)


def _is_skipped(node: RegexNode, separator: str) -> bool:
    """Whether it is optional, and cannot take the separator."""
    return isinstance(node, Repeat) and node.least == 0 and not _shape(node, separator).starts_with_separator
