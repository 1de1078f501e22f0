"""The records of a JSON file: one per line, the items of an array, or objects one after another."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from explorer import limits
from explorer.corpus.streams import READ_CHARS, lines, record_too_long
from explorer.errors import ExplorerError

_DECODER = json.JSONDecoder(strict=False)
_SPACE = re.compile(r"\s*")


def is_json_lines(head: str) -> bool:
    """An array that is alone on the only line is a list of records, and not one record."""
    first, _, rest = head.lstrip().replace("\r", "\n").partition("\n")
    try:
        return not isinstance(_DECODER.decode(first), list) or bool(rest.strip())
    except ValueError, RecursionError:
        return False


def is_one_object(head: str) -> bool:
    try:
        return isinstance(_DECODER.decode(head), dict)
    except ValueError, RecursionError:  # the head may be only a part of it
        return head.lstrip().startswith("{") and not is_json_lines(head)


def json_records(text: IO[str], head: str) -> Iterator[Any]:
    try:
        yield from _line_records(text) if is_json_lines(head) else _Values(text).records()
    except RecursionError:
        raise ExplorerError("It is nested too deeply to be a corpus.") from None


def _line_records(text: IO[str]) -> Iterator[Any]:
    for number, line in enumerate(lines(text), 1):
        try:
            yield orjson.loads(line)
        except orjson.JSONDecodeError:
            if line := line.strip().lstrip("\ufeff"):  # joined files keep their byte-order marks
                yield _lenient_record(line, number)


def _lenient_record(line: str, number: int) -> Any:
    """Python writes NaN and Infinity, and only its own parser reads them."""
    try:
        return _DECODER.decode(line)
    except ValueError as error:
        raise _not_json(number, error) from None


def _not_json(line: int, error: ValueError | str) -> ExplorerError:
    if isinstance(error, json.JSONDecodeError):
        error = f"{error.msg.removesuffix(' at')}, in column {error.colno:,}"
    return ExplorerError(f"Line {line:,} is not valid JSON ({error}).", "Was the file cut short, or edited by hand?")


class _Values:
    """Parses one record at a time, so that an array of any length takes little memory."""

    def __init__(self, text: IO[str]) -> None:
        self._text, self._buffer, self._position, self._lines_before = text, "", 0, 0

    def records(self) -> Iterator[Any]:
        while mark := self._next_mark():
            if mark == "[":
                yield from self._items()
            else:
                yield self._value()

    def _items(self) -> Iterator[Any]:
        self._position += 1
        while self._next_mark() != "]":
            yield self._value()
            if (mark := self._next_mark()) == ",":
                self._position += 1
            elif mark != "]":
                line = self._lines_before + self._buffer.count("\n", 0, self._position) + 1
                raise _not_json(line, "a comma or ] is missing")
        self._position += 1

    def _next_mark(self) -> str:
        """The next character that is not whitespace, or nothing at the end of the file."""
        while True:
            if space := _SPACE.match(self._buffer, self._position):
                self._position = space.end()
            if self._position < len(self._buffer) or not self._read_more():
                return self._buffer[self._position : self._position + 1]

    def _value(self) -> Any:
        while True:
            try:
                value, self._position = _DECODER.raw_decode(self._buffer, self._position)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - 16
                if not (may_go_on and self._read_more()):
                    raise _not_json(self._lines_before + error.lineno, error) from None
            except ValueError as error:  # a number with thousands of digits
                raise _not_json(self._lines_before + 1, error) from None
            else:
                return value

    def _read_more(self) -> bool:
        """Each read doubles what is held of a long record, so that parsing it again costs little in all."""
        held = len(self._buffer) - self._position
        if held > limits.CORPUS_RECORD_CHARS:
            raise record_too_long()
        if more := self._text.read(max(READ_CHARS, held)):
            self._lines_before += self._buffer.count("\n", 0, self._position)
            self._buffer, self._position = self._buffer[self._position :] + more, 0
        return bool(more)
