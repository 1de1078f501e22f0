"""The text inside a record, at any depth: nested fields, lists, and the messages of a conversation."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np

from explorer import limits
from explorer.errors import ExplorerError

Keys = tuple[str, ...]

SAMPLE_ROWS = 200
_MOST_FIELDS = 500
_ROLE_KEYS = ("role", "from", "speaker")
_CONTENT_KEYS = ("content", "value", "text")
_LISTS = (list, tuple, np.ndarray)


@dataclass
class Field:
    """A place in the records where there is text. The way to it passes through any lists."""

    keys: Keys  # none if each record is itself the text
    values: list[str] = field(default_factory=list)  # a sample
    unit: str = "row"  # or "message", or "item" of a list

    @property
    def name(self) -> str:
        return ".".join(self.keys)


def fields_of(records: Iterable[Any], may_be_column: bool = False) -> list[Field]:
    """With `may_be_column`, a record such as {"0": …, "1": …} is a pandas Series, and not a row of numbered cells."""
    found: dict[Keys, Field] = {}

    def visit(value: Any, keys: Keys, unit: str, depth: int) -> None:
        if depth > limits.NESTING or (keys not in found and len(found) >= _MOST_FIELDS):
            return
        if isinstance(value, str):
            found.setdefault(keys, Field(keys, unit=unit)).values.append(value)
        elif _is_message(value) and unit == "item":
            found.setdefault(keys, Field(keys, unit="message")).values.append(_message_text(value))
        elif (items := items_of(value)) is not None:
            for item in islice(items, SAMPLE_ROWS):
                visit(item, keys, "item", depth + 1)
        elif isinstance(value, Mapping):
            for key, inner in value.items():
                visit(inner, (*keys, str(key)), unit, depth + 1)

    for record in records:
        if _is_row_of_cells(record):
            record = dict(enumerate(record))
        if isinstance(record, Mapping) and not (may_be_column and items_of(record)):
            record = MappingProxyType(record)
        visit(record, (), "row", 0)
    return list(found.values())


def texts_at(value: Any, keys: Keys, depth: int = 0) -> Iterator[str]:
    """Nothing where a key is missing. A number picks an item of a list, from 0; other keys apply to every item."""
    if depth > limits.NESTING:
        raise limits.over_limit("Its nesting", limits.NESTING, "levels", "Flatten it.")
    if keys and keys[0].isdecimal() and isinstance(value, _LISTS):
        for item in value[int(keys[0]) :][:1]:
            yield from texts_at(item, keys[1:], depth + 1)
    elif keys and isinstance(value, Mapping) and keys[0] in value:
        yield from texts_at(value[keys[0]], keys[1:], depth + 1)
    elif (items := items_of(value)) is not None:
        for item in items:
            yield from texts_at(item, keys, depth + 1)
    elif keys or is_missing(value):
        return
    elif isinstance(value, str):
        yield value
    elif _is_part_of_conversation(value):
        yield _message_text(value)
    else:
        raise ExplorerError(f"It is not text, but of type {type(value).__name__}.")


def is_missing(value: Any) -> bool:
    """None, NaN, or pandas' NA."""
    return value is None or (isinstance(value, float) and value != value) or type(value).__name__ == "NAType"


def _is_row_of_cells(record: Any) -> bool:
    return isinstance(record, _LISTS) and not any(isinstance(cell, Mapping) for cell in record[:SAMPLE_ROWS])


def items_of(value: Any) -> Iterable[Any] | None:
    """Those of a list, or of a column that pandas saved."""
    if isinstance(value, _LISTS):
        return value
    return value.values() if is_pandas_column(value) else None


def is_pandas_column(value: Any) -> bool:
    """As pandas saves one in JSON: {"0": …, "1": …}."""
    return isinstance(value, dict) and bool(value) and all(isinstance(key, str) and key.isdecimal() for key in value)


def _is_message(value: Any) -> bool:
    """As in OpenAI's format or ShareGPT's. One that only calls a tool may have no content."""
    if not isinstance(value, Mapping):
        return False
    has_role = any(isinstance(value.get(key), str) for key in _ROLE_KEYS)
    return has_role and any(key in value for key in (*_CONTENT_KEYS, "tool_calls"))


def _is_part_of_conversation(value: Any) -> bool:
    """A message or a block of one, even if it lacks its role or its content."""
    return isinstance(value, Mapping) and any(key in value for key in (*_ROLE_KEYS, *_CONTENT_KEYS, "type"))


def _message_text(message: Mapping[str, Any]) -> str:
    """Of content in blocks, only the text; not images or tool calls."""
    content = next((message[key] for key in _CONTENT_KEYS if message.get(key) is not None), "")
    blocks = content if isinstance(content, _LISTS) else [content]
    parts = (block.get("text") if isinstance(block, Mapping) else block for block in blocks)
    return "".join(part for part in parts if isinstance(part, str))
