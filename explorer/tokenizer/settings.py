"""Checks on single values of a tokenizer file, and how their faults are worded.

A check takes a value and the name of its place in the file. It returns the value's canonical spelling or raises.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import orjson

from explorer.errors import ExplorerError
from explorer.tokenizer.document import Config

Check = Callable[[Any, str], Any]

LARGEST_ID = 2**32 - 1
QUOTED_CHARS = 40


class Damage(ExplorerError):
    """A file that is a tokenizer, with a fault at a known place."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"This tokenizer is damaged: {cause}. Correct that, or get a fresh copy of the file.")
        self.cause = cause

    def __reduce__(self) -> tuple[type[Damage], tuple[str]]:
        return Damage, (self.cause,)


def quote(value: Any, most: int = QUOTED_CHARS) -> str:
    """A value of the user's as JSON, clipped, with everything unprintable escaped."""
    if isinstance(value, str):
        text = f'"{value[:most]}…"' if len(value) > most else f'"{value}"'
    else:
        try:
            text = orjson.dumps(value).decode().replace('","', '", "')
        except orjson.JSONEncodeError:
            return "a deeply nested value"
        text = f"{text[:most]}…" if len(text) > most else text
    return printable(text)


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def expect(wanted: str, accepts: Callable[[Any], bool]) -> Check:
    def check(value: Any, place: str) -> Any:
        if not accepts(value):
            raise Damage(f"{place} is {quote(value)}, not {wanted}")
        return value

    return check


flag = expect("true or false", lambda value: type(value) is bool)
text = expect("a string", lambda value: type(value) is str)
character = expect("one character", lambda value: type(value) is str and len(value) == 1)
count = expect("a whole number of 0 or more", lambda value: type(value) is int and value >= 0)
token_id = expect(f"an id from 0 to {LARGEST_ID:,}", lambda value: type(value) is int and 0 <= value <= LARGEST_ID)
any_list = expect("a list", lambda value: type(value) is list)
any_object = expect("a JSON object", lambda value: type(value) is dict)


def one_of(*choices: str) -> Check:
    return expect(f"one of {', '.join(choices)}", lambda value: value in choices)


def list_of(item: Check) -> Check:
    return lambda value, place: [item(each, f"{place}[{i}]") for i, each in enumerate(any_list(value, place))]


def nullable(check: Check) -> Check:
    return lambda value, place: None if value is None else check(value, place)


@dataclass(frozen=True)
class Default:
    """A setting that may be left out or null."""

    check: Check
    value: Any = None


Fields = Mapping[str, Check | Default]


def read_fields(value: Any, fields: Fields, place: str) -> Config:
    """Every one of `fields`, checked. Other keys are dropped, as the library ignores them."""
    any_object(value, place)
    result = {}
    for name, field in fields.items():
        if isinstance(field, Default):
            result[name] = field.value if value.get(name) is None else field.check(value[name], f"{place}.{name}")
        elif name in value:
            result[name] = field(value[name], f"{place}.{name}")
        else:
            raise Damage(f'{place} has no "{name}"')
    return result


def record(**fields: Check | Default) -> Check:
    return lambda value, place: read_fields(value, fields, place)


def either(**variants: Check) -> Check:
    """An object with a single key that says which of `variants` it holds, such as {"Regex": "a+"}."""
    wanted = " or ".join(f'{{"{name}": …}}' for name in variants)
    shape = expect(wanted, lambda value: type(value) is dict and len(value) == 1 and next(iter(value)) in variants)

    def check(value: Any, place: str) -> Config:
        [(name, content)] = shape(value, place).items()
        return {name: variants[name](content, f"{place}.{name}")}

    return check
