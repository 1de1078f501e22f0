"""Whether a pre-tokenizer's regex can look across a place where a separator follows a non-space.

The regex is parsed, never run. Whatever is not understood counts as able to look across.
"""

import re
import warnings
from re import _parser  # type: ignore[attr-defined]
from typing import Any, NamedTuple

# Unicode classes that hold no whitespace. For this question, any letter can stand in for them.
_SPACELESS_CLASS = re.compile(r"\\p\{(?:[LMNPS][a-z]?|Han|Hiragana|Katakana|Hangul|Latin)\}|(\\.)")
# Oniguruma reads these differently from Python.
_FOREIGN_SYNTAX = re.compile(r"\[:|&&|\(\?[a-z]*[mx]|\}\+|\[[^\]]*(?<!\\)\[")
_SPACE_CATEGORIES = ("CATEGORY_SPACE", "CATEGORY_NOT_DIGIT", "CATEGORY_NOT_WORD")


class _Shape(NamedTuple):
    """What some match of a pattern can do."""

    empty: bool = True
    starts_with_separator: bool = False
    ends_with_nonspace: bool = False
    crosses: bool = False

    def then(self, after: _Shape) -> _Shape:
        return _Shape(
            self.empty and after.empty,
            self.starts_with_separator or (self.empty and after.starts_with_separator),
            after.ends_with_nonspace or (after.empty and self.ends_with_nonspace),
            self.crosses or after.crosses or (self.ends_with_nonspace and after.starts_with_separator),
        )


class Reach(NamedTuple):
    stays_on_one_side: bool
    always_matches_separator: bool


def reach(pattern: str, separator: str) -> Reach:
    """How a regex behaves at `x<separator>`, where x is not whitespace."""
    pattern = _SPACELESS_CLASS.sub(lambda match: match[1] or "a", pattern)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _parser.parse(pattern)
        shape = _sequence_shape(tree, separator)
    except re.error, RecursionError, OverflowError:
        return Reach(False, False)
    local = not (shape.crosses or shape.empty or _FOREIGN_SYNTAX.search(pattern))
    return Reach(local, local and _always_matches(tree, separator))


def _sequence_shape(nodes: Any, separator: str) -> _Shape:
    shape = _Shape()
    for operator, argument in nodes:
        shape = shape.then(_node_shape(operator.name, argument, separator))
    return shape


def _node_shape(operator: str, argument: Any, separator: str) -> _Shape:
    match operator:
        case "LITERAL" | "NOT_LITERAL" | "ANY" | "IN":
            return _Shape(False, _accepts(operator, argument, separator), not _only_whitespace(operator, argument))
        case "SUBPATTERN":
            return _sequence_shape(argument[-1], separator)
        case "BRANCH":
            branches = [_sequence_shape(branch, separator) for branch in argument[1]]
            return _Shape(*map(any, zip(*branches, strict=True)))
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, body = argument
            once = _sequence_shape(body, separator)
            return (once.then(once) if most > 1 else once)._replace(empty=once.empty or least == 0)
        case "ASSERT" | "ASSERT_NOT" if argument[0] == 1:
            # A look ahead that a separator cannot satisfy treats it like the end of the text.
            ahead = _sequence_shape(argument[1], separator)
            return _Shape(crosses=ahead.crosses or ahead.starts_with_separator)
    return _Shape(crosses=True)


def _accepts(operator: str, argument: Any, separator: str) -> bool:
    match operator:
        case "LITERAL":
            return bool(argument == ord(separator))
        case "NOT_LITERAL":
            return bool(argument != ord(separator))
        case "RANGE":
            return bool(argument[0] <= ord(separator) <= argument[1])
        case "CATEGORY":
            return argument.name in _SPACE_CATEGORIES
        case "ANY":
            return separator != "\n"
        case "IN":
            negated = argument[0][0].name == "NEGATE"
            return bool(negated) != any(_accepts(item.name, value, separator) for item, value in argument)
    return False


def _only_whitespace(operator: str, argument: Any) -> bool:
    if operator == "IN":
        return all(_only_whitespace(item.name, value) for item, value in argument)
    if operator == "CATEGORY":
        return bool(argument.name == "CATEGORY_SPACE")
    return operator == "LITERAL" and chr(argument) in " \t\r\n"


def _always_matches(nodes: Any, separator: str) -> bool:
    """Whether one alternative is as simple as `\\s+`, so that a match starts at the separator whatever follows."""
    if len(nodes) != 1:
        return False
    operator, argument = nodes[0]
    match operator.name:
        case "BRANCH":
            return any(_always_matches(branch, separator) for branch in argument[1])
        case "SUBPATTERN":
            return _always_matches(argument[-1], separator)
        case "MAX_REPEAT" | "POSSESSIVE_REPEAT":
            return argument[0] == 1 and _always_matches(argument[2], separator)
    return _accepts(operator.name, argument, separator)
