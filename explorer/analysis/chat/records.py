"""What goes to a template's worker, and what comes back."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from explorer.corpus.conversations import Conversation
from explorer.errors import ExplorerError

type Span = tuple[int, int]

ASSISTANT = "assistant"
# Such as <|im_start|>, <｜User｜>, <start_of_turn>, </s> and [INST].
MARKER = r"<[|｜][^\s<>]{1,60}>|<[^\s<>]{1,60}\|>|(?<!<)</?[A-Za-z][\w:]{0,40}>|\[(?:/?[A-Z][A-Z_]{1,30}|\|\w+\|)\]"


class TemplateError(ExplorerError):
    """The template cannot be compiled, or it fails on a conversation."""

    line: int | None = None  # of the template, from 1
    source_line = ""  # the beginning of that line
    is_syntax_error = False


class TemplateSetup(NamedTuple):
    """All that rendering needs to know of a model."""

    source: str
    source_with_tools: str  # a model may have another for conversations that have tools
    variables: Mapping[str, object]  # its special tokens, by role
    special_tokens: tuple[str, ...]
    stop_tokens: tuple[str, ...]

    def source_for(self, chat: Conversation) -> str:
        return self.source if chat.tools is None else self.source_with_tools


class Turn(NamedTuple):
    """A message with the header and the ending that the template puts around it. It lasts until the next."""

    start: int
    message: int | None  # its index; None for a default system prompt, the generation prompt or the like
    role: str | None


class Omission(NamedTuple):
    message: int
    part: Literal["text", "tool call", "reasoning"]


class Rendering(NamedTuple):
    """Where the template is beyond tracing, `turns` is None, and so is `trained` unless the template marks it."""

    text: str
    turns: list[Turn] | None
    from_messages: list[Span]  # in order; the template wrote the rest
    trained: list[Span] | None
    has_markers: bool  # whether `trained` is that of {% generation %}
    omissions: list[Omission]


class TemplateOutline(NamedTuple):
    variables: frozenset[str]  # the names that it may read from its caller
    inputs: tuple[str, ...]  # those of them that are worth offering
    tested: frozenset[str]  # the names that it tests, as with `is defined`
    has_markers: bool
    shows_calls: bool  # whether it looks at tool calls at all
    keywords: tuple[str, ...]  # strings that it looks for in its input, such as "</think>"
