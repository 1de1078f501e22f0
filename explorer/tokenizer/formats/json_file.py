"""From the bytes of a file, however an editor saved them, to its JSON."""

import json
import re
from functools import cached_property
from typing import Any

import orjson

from explorer.errors import ExplorerError
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats import lookalikes
from explorer.tokenizer.formats.validation import damaged, too_deep
from explorer.wording import quote

_ENCODING_WRAPPERS = {"utf-8": (), "utf-8-sig": ("a byte-order mark",)}
_OPENING_BRACE = re.compile(r'\A\s*\{|(?<=[\r\n])[ \t]*\{\s*"')


JsonObject = dict[str, Any]


class RawFile:
    """A model's files. The one with the vocabulary is parsed only when a format asks for its JSON or its text."""

    def __init__(self, given: ModelFiles, config: ModelConfig) -> None:
        self.given, self.config = given, config
        self.wrappers: tuple[str, ...] = ()  # what had to be taken off to reach the JSON

    @cached_property
    def json(self) -> Any:
        value, self.wrappers = _parse(self.given.data)
        return value

    @cached_property
    def text(self) -> str:
        return decoded(self.given.data, "This file")

    @cached_property
    def head(self) -> str:
        """Enough of its text to tell what it is."""
        data = self.given.data
        return data[: lookalikes.HEAD_CHARS].decode(json.detect_encoding(data), "replace")


def decoded(data: bytes, what: str) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise ExplorerError(f"{what} is not valid UTF-8 in line {line:,}.", "Use the original file.") from None


def _cut_off(size: int) -> ExplorerError:
    cause = f"This file is cut off: it ends in the middle of its JSON, after {size:,} bytes."
    return ExplorerError(cause, "Download or save it again.")


def _parse(data: bytes) -> tuple[Any, tuple[str, ...]]:
    try:
        return orjson.loads(data), ()
    except orjson.JSONDecodeError:
        pass
    if refusal := lookalikes.of_binary(data):
        raise refusal
    encoding = json.detect_encoding(data)
    text = _decode(data, encoding)
    wrappers: tuple[str, ...] = _ENCODING_WRAPPERS.get(encoding, (f"{encoding[:6].upper()} encoding",))

    brace = _OPENING_BRACE.search(text, 0, lookalikes.HEAD_CHARS)
    start = brace.start() if brace else 0
    if text[:start].strip(" \t\r\n"):
        wrappers += ("a title above the JSON",)
        # The title may be the opening of a Markdown code block.
        text = text.rstrip().removesuffix("```")
    try:
        return orjson.loads(text[start:]), wrappers
    except orjson.JSONDecodeError as error:
        if not text.strip():
            raise ExplorerError("This file is empty.", "Download or save the tokenizer again.") from None
        if refusal := lookalikes.of_text(text):
            raise refusal from None
        if brace is None:
            cause = f"This is text, not a tokenizer: it begins {quote(text.lstrip()[:50])}."
            raise ExplorerError(cause, "Choose a tokenizer.json.") from None
        raise _syntax_error(text, start + error.pos, error.msg, len(data)) from None


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "ignore")
        if not re.search(r'\{\s*"', before[: lookalikes.HEAD_CHARS]):
            refusal = lookalikes.of_text(before) if before.startswith("<") else None
            raise refusal or ExplorerError("This is a binary file, or not UTF-8.", "Choose a tokenizer.json.") from None
        if error.reason in ("unexpected end of data", "truncated data"):
            raise _cut_off(len(data)) from None
        line = before.count("\n") + 1
        raise ExplorerError(
            f"Line {line:,} of this file is not valid {error.encoding[:6].upper()}, so an editor may have saved it "
            "in another encoding.",
            "Use the original file.",
        ) from None


def _syntax_error(text: str, position: int, parser_message: str, size: int) -> ExplorerError:
    if "depth" in parser_message or "recursion" in parser_message:
        return too_deep()
    if "memory" in parser_message:
        return ExplorerError("There is not enough memory to read this file.", "Choose a smaller tokenizer.")
    place = f"line {text.count(chr(10), 0, position) + 1:,}, column {position - text.rfind(chr(10), 0, position):,}"
    found = quote(text[position : position + 30].partition("\n")[0], 20)
    if "after document" in parser_message:
        return damaged(f"its JSON ends before {place}, but {found} follows")
    # Some downloaders fill the rest of the file with zeros.
    if "end of data" in parser_message or not text[position:].strip("\0\r\n"):
        return _cut_off(size)
    if "surrogate" in parser_message:
        return damaged(f"{place} holds half of a character (a lone surrogate), at {found}")
    if text.startswith(("NaN", "Infinity"), position):
        return damaged(f"{place} holds {found}, a number that JSON does not allow")
    return damaged(f"it is not valid JSON at {place}, where it reads {found}")
