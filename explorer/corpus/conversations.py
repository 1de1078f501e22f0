"""One conversation, in any of the shapes that datasets use, as the messages that a chat template takes."""

import ast
import dataclasses
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from explorer import limits
from explorer.errors import ExplorerError
from explorer.wording import quote

type Message = dict[str, Any]
type Schemas = list[dict[str, Any]]  # of tools

MESSAGE_KEYS = ("messages", "conversations", "conversation")
ANSWER_KEYS = ("completion", "response")
VARIABLES_KEY = "chat_template_kwargs"
_SHAREGPT_ROLES = {
    **dict.fromkeys(("human", "prompter"), "user"),
    **dict.fromkeys(("gpt", "chatgpt", "bing", "bard", "model", "bot", "function_call"), "assistant"),
    **dict.fromkeys(("observation", "function_response"), "tool"),
}
_EXAMPLE = 'Write [{"role": "user", "content": "Hello"}].'


class Conversation(NamedTuple):
    messages: list[Message]
    tools: Schemas | None
    variables: dict[str, Any]  # the template's own, such as enable_thinking
    add_generation_prompt: bool

    def as_json_with(self, tools: object, variables: Mapping[str, object], add_generation_prompt: bool) -> str:
        """What the caller gives goes before the conversation's own."""
        has_prompt = self.add_generation_prompt or bool(add_generation_prompt)
        record = self._replace(variables={**self.variables, **variables}, add_generation_prompt=has_prompt).record()
        return to_json(record if tools is None else record | {"tools": tools})

    def record(self) -> dict[str, Any]:
        """As in a request to a chat server, which `conversation_from` reads back."""
        tools = {} if self.tools is None else {"tools": self.tools}
        variables = {VARIABLES_KEY: self.variables} if self.variables else {}
        return {"messages": self.messages, **tools, **variables, "add_generation_prompt": self.add_generation_prompt}


def _plain(value: Any) -> Any:
    """As transformers has it, what is no data, such as an image, stands as the name of its type."""
    if isinstance(value, Mapping):
        return dict(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist") and getattr(value, "ndim", 0) <= 1:  # pandas holds a list as an array
        return value.tolist()
    return f"<{type(value).__name__}>"


_ENCODER = json.JSONEncoder(ensure_ascii=False, default=_plain, skipkeys=True)


def to_json(record: Any) -> str:
    """In this form a conversation is plain data, whatever objects it was made of."""
    try:
        return _ENCODER.encode(record)
    except RecursionError, ValueError:
        raise _too_deep() from None


def _too_deep() -> ExplorerError:
    return limits.over_limit("The conversation's nesting", limits.NESTING, "levels", "Flatten it.")


def too_long_conversation() -> ExplorerError:
    return limits.over_limit("The conversation", limits.TEXT_CHARS, "characters", "Shorten it.")


def read_conversation(text: str) -> Conversation:
    if len(text) > limits.TEXT_CHARS:
        raise too_long_conversation()
    try:
        record = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            remedy = "Keep one row of the dataset. On the command line, choose it with --row."
            raise ExplorerError(f"More follows the conversation, at line {error.lineno:,}.", remedy) from None
        place = f"line {error.lineno:,}, column {error.colno:,}"
        raise ExplorerError(f"The conversation is not valid JSON at {place} ({error.msg}).") from None
    except RecursionError:
        raise _too_deep() from None
    except ValueError:
        raise ExplorerError("The conversation has a number with thousands of digits.") from None
    return conversation_from(record)


def conversation_from(record: Any) -> Conversation:
    if not isinstance(record, dict):
        record = {"messages": record}
    messages = [_message(each, number) for number, each in enumerate(_turns(record), 1)]
    if not messages:
        raise ExplorerError("The conversation has no message.", "Add one.")
    if len(messages) > limits.CHAT_MESSAGES:
        raise limits.over_limit("The conversation", limits.CHAT_MESSAGES, "messages", "Shorten it.", len(messages))
    system = record.get("system")
    if system and isinstance(system, str) and "messages" not in record and messages[0]["role"] != "system":
        messages.insert(0, {"role": "system", "content": system})
    tools, variables = _unpacked(record.get("tools")), _unpacked(record.get(VARIABLES_KEY)) or {}
    if tools is not None and not (isinstance(tools, list) and all(isinstance(tool, dict) for tool in tools)):
        raise ExplorerError("The tools are not a list of objects.", "Give each tool as its JSON schema.")
    if not isinstance(variables, dict):
        raise ExplorerError(f"{VARIABLES_KEY} is not an object.", 'Write {"enable_thinking": false}.')
    return Conversation(messages, tools, variables, bool(record.get("add_generation_prompt")))


def _turns(record: dict[str, Any]) -> list[Any]:
    for key in MESSAGE_KEYS:
        if key in record:
            if not isinstance(turns := _unpacked(record[key]), list):
                raise ExplorerError(f"The messages are not a list, but {quote(turns)}.", _EXAMPLE)
            return turns
    if "prompt" not in record:
        raise ExplorerError('There are no "messages" in it.', _EXAMPLE)
    answers = [record[key] for key in ANSWER_KEYS if key in record]
    return _as_turns(record["prompt"], "user") + (_as_turns(answers[0], "assistant") if answers else [])


def _as_turns(value: Any, role: str) -> list[Any]:
    turns = _unpacked(value) if is_saved_conversation(value) else value
    if isinstance(turns, list):
        return turns
    return [{"role": role, "content": "" if value is None or value != value else value}]


def is_saved_conversation(value: Any) -> bool:
    """A CSV file can hold one only as a string."""
    start = value[:40].replace("'", '"').replace(" ", "") if isinstance(value, str) else ""
    return start.startswith(('[{"role":', '[{"content":', '[{"from":', '[{"value":'))


def _unpacked(value: Any) -> Any:
    """What was saved as a string: in JSON, or in Python's spelling, as pandas does it."""
    if isinstance(value, str) and value:
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                return parse(value)
    return None if value == "" or value != value else value


def _message(given: Any, number: int) -> Message:
    if not isinstance(given, dict):
        raise ExplorerError(f"Message {number:,} is not an object, but {quote(given)}.", _EXAMPLE)
    message = {key: value for key, value in given.items() if value is not None}  # transformers drops these too
    if "role" not in message and isinstance(message.get("from"), str):
        message = _from_sharegpt(message)
    if not isinstance(message.get("role"), str):
        raise ExplorerError(f"Message {number:,} has no role.", 'Give it one, such as "role": "user".')
    return message


def _from_sharegpt(turn: Message) -> Message:
    speaker, value = turn.pop("from").lower(), turn.pop("value", "")
    message = {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": value, **turn}
    if speaker == "function_call" and isinstance(called := _unpacked(value), dict | list):
        functions = called if isinstance(called, list) else [called]
        message |= {"content": "", "tool_calls": [{"type": "function", "function": each} for each in functions]}
    return message
