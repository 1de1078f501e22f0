"""A conversation with a placeholder in place of each string.

Given "Hi", a template writes "<|user|>\\nHi<|end|>". Given the placeholder 𠀀, it writes "<|user|>\\n𠀀<|end|>", which
shows what is its own whatever the message holds, even if that is "user" or "<|end|>".
"""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from explorer.analysis.chat.records import Omission
from explorer.corpus.conversations import Message

# Rare Chinese characters, which survive a change of case, `tojson` and Python's `repr`.
_FIRST, _LAST = 0x20000, 0x2A6DF
PLACEHOLDER = re.compile(f"([{chr(_FIRST)}-{chr(_LAST)}])")
_REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
_ID_KEYS = ("id", "tool_call_id")

type _Part = Literal["text", "tool call", "reasoning", "other"]


class TooManyStringsError(Exception):
    pass


class Original(NamedTuple):
    """What a placeholder stands for."""

    value: str
    message: int
    part: _Part
    whole: str = ""  # for a part of a string, the placeholder of all of it


class Skeleton:
    def __init__(
        self, messages: list[Message], keywords: re.Pattern[str] | None, is_cautious: bool, shows_calls: bool
    ) -> None:
        """A cautious one keeps what a template may branch on: empty strings, ids, arguments' names and other fields."""
        self._keywords, self._is_cautious, self._shows_calls = keywords, is_cautious, shows_calls
        self.originals: dict[str, Original] = {}  # by placeholder
        self.wholes: dict[str, str] = {}  # where the template copies a composite intact, one placeholder replaces it
        self._ids: dict[str, str] = {}
        self._number = 0
        self.messages = list(map(self._message, messages, range(len(messages)), strict=True))

    def _message(self, message: Message, number: int) -> Message:
        self._number, copy = number, dict(message)
        for key, value in message.items():
            if key == "content":
                is_kept = value == "" and (self._is_cautious or (self._shows_calls and "tool_calls" in message))
                copy[key] = value if is_kept else self._content(value)
            elif key in _REASONING_KEYS:
                copy[key] = value and self._strings(value, "reasoning")
            elif key == "tool_calls":
                copy[key] = self._call(value)
            elif key != "role":
                copy[key] = self._field(key, value)
        return copy

    def _placeholder(self, value: str, part: _Part, whole: str = "") -> str:
        if _FIRST + len(self.originals) > _LAST:
            raise TooManyStringsError
        placeholder = chr(_FIRST + len(self.originals))
        self.originals[placeholder] = Original(value, self._number, part, whole)
        return placeholder

    def _text(self, text: str, part: _Part) -> str:
        """The template must still find its keywords, so "a</think>b" becomes "𠀁</think>𠀂"."""
        whole = self._placeholder(text, part)
        pieces = self._keywords.split(text) if self._keywords else [text]
        if len(pieces) == 1 or not any(map(str.strip, pieces[::2])):
            return whole
        pieces[::2] = [self._placeholder(each, part, whole) if each.strip() else each for each in pieces[::2]]
        self.wholes["".join(pieces)] = whole
        return "".join(pieces)

    def _content(self, content: object) -> object:
        if isinstance(content, str):
            return self._text(content, "text")
        if isinstance(content, list):
            return [self._block(each) if isinstance(each, dict) else self._content(each) for each in content]
        return self._data(content, "text")

    def _block(self, block: Message) -> object:
        if "type" not in block:
            return self._data(block, "text")
        parts: dict[str, _Part] = {"text": "text", **dict.fromkeys(_REASONING_KEYS, "reasoning")}
        return {
            key: self._strings(value, parts[key]) if key in parts else self._field(key, value)
            for key, value in block.items()
        }

    def _strings(self, value: object, part: _Part) -> object:
        if isinstance(value, str):
            return value and self._text(value, part)
        if isinstance(value, list):
            return [self._strings(each, part) for each in value]
        if isinstance(value, dict):
            return {key: each if key == "type" else self._strings(each, part) for key, each in value.items()}
        return value

    def _field(self, key: str, value: object) -> object:
        if key == "type" or self._is_cautious:
            return value
        if key not in _ID_KEYS or not value or not isinstance(value, str):
            return self._strings(value, "other")
        if value not in self._ids:  # a template may check an id's length, and match a result to its call
            placeholder = self._placeholder(value, "other")
            self._ids[value], self.wholes[placeholder * len(value)] = placeholder * len(value), placeholder
        return self._ids[value]

    def _call(self, call: object) -> object:
        if isinstance(call, list):
            return list(map(self._call, call))
        if not isinstance(call, dict):
            return call
        copy = dict(call)
        for key, value in call.items():
            if key == "function":
                copy[key] = self._call(value)
            elif key == "name" or (key == "arguments" and isinstance(value, str)):
                copy[key] = self._strings(value, "tool call")
            else:
                copy[key] = self._data(value, "tool call") if key == "arguments" else self._field(key, value)
        return copy

    def _data(self, value: object, part: _Part) -> object:
        """A call's arguments, or a tool's result. As JSON, all of it is the message's."""
        if not value or not isinstance(value, dict | list):
            return value
        whole = self._placeholder(json.dumps(value, ensure_ascii=False), part)

        def copied(inner: object) -> object:
            if isinstance(inner, dict):  # numbered in sorted order, for templates that sort the keys
                keys = {key: key if self._is_cautious else copied(key) for key in sorted(inner)}
                return {keys[key]: copied(each) for key, each in inner.items()}
            if isinstance(inner, list):
                return list(map(copied, inner))
            return self._placeholder(inner, part, whole) if inner and isinstance(inner, str) else inner

        copy = copied(value)
        if PLACEHOLDER.search(written := json.dumps(copy, ensure_ascii=False)):
            self.wholes[written] = whole
        return copy

    def collapsed(self, text: str) -> str:
        for composite, placeholder in self.wholes.items():
            text = text.replace(composite, placeholder)
        return text

    def omissions(self, written: set[str]) -> Iterator[Omission]:
        """`written` has the placeholders that the template wrote."""
        in_part = {self.originals[each].whole for each in written}
        reached = {(self.originals[each].message, self.originals[each].part) for each in written}
        for placeholder, (value, message, part, whole) in self.originals.items():
            if placeholder in written or whole in written or placeholder in in_part or not value.strip():
                continue
            if part == "text" and (not whole or whole in in_part):
                yield Omission(message, "reasoning" if whole else "text")  # as before a "</think>"
            elif part != "other" and (message, part) not in reached:
                yield Omission(message, part)
