"""Run a template with the renderer of transformers, in its sandbox, and word its failures."""

import re
import traceback
from collections.abc import Mapping
from typing import cast

import jinja2

from explorer import limits
from explorer.analysis.chat.records import Span, TemplateError, TemplateOutline
from explorer.analysis.chat.worker.source import outline_of
from explorer.analysis.text import check_text
from explorer.corpus.conversations import Conversation
from explorer.errors import ExplorerError
from explorer.wording import clipped, printable, quote

_ARGUMENTS = ("messages", "conversations", "tools", "add_generation_prompt", "chat_template")


def checked_outline(source: str) -> TemplateOutline:
    try:
        return outline_of(source)
    except MemoryError:
        raise
    except Exception as error:
        raise _failure(source, error, is_syntax_error=True) from None


def run_template(
    source: str, chat: Conversation, tokens: Mapping[str, object], with_markers: bool = False
) -> tuple[str, list[Span]]:
    """The text, and the spans that {% generation %} marks."""
    from transformers.utils.chat_template_utils import render_jinja_template  # only workers import it

    variables = {**tokens, **chat.variables, "return_assistant_tokens_mask": with_markers}
    if chat.variables and (taken := next((name for name in _ARGUMENTS if name in variables), None)):
        raise ExplorerError(f"{quote(taken)} cannot be one of the template's variables.", "Give it by itself.")
    try:
        [text], marked = render_jinja_template(
            [chat.messages],
            chat.tools,
            chat_template=source,
            add_generation_prompt=chat.add_generation_prompt,
            **variables,
        )
    except MemoryError:
        raise
    except Exception as error:  # a template can make Python raise anything
        failure = _failure(source, error)
        failure.remedy = _remedy(error, chat)
        raise failure from None
    if len(text) > limits.TEXT_CHARS:
        raise limits.over_limit("The template's output", limits.TEXT_CHARS, "characters", "Shorten it.", len(text))
    if not text.isascii():
        check_text(text)
    return text, cast(list[Span], marked[0] if marked else [])


def _failure(source: str, error: Exception, is_syntax_error: bool = False) -> TemplateError:
    if isinstance(error, jinja2.TemplateSyntaxError):
        line, message, is_syntax_error = cast(int | None, error.lineno), error.message or "", True
    else:
        frames = traceback.walk_tb(error.__traceback__)
        line = next(reversed([number for frame, number in frames if frame.f_code.co_filename == "<template>"]), None)
        message = str(error) or type(error).__name__
    if is_syntax_error:
        outcome = "is not valid Jinja"
    else:
        outcome = "refuses this conversation" if type(error) is jinja2.TemplateError else "fails"
    place = f" at line {line:,}" if line else ""
    message = printable(clipped(message, 300))
    failure = TemplateError(
        f"The template {outcome}{place}: {message}{'' if message.endswith(('.', '!', '?')) else '.'}"
    )
    failure.line, failure.is_syntax_error = line, is_syntax_error
    if line:
        failure.source_line = clipped("".join(re.split(r"\r\n?|\n", source)[line - 1 : line]).strip(), 200)
    return failure


def _remedy(error: Exception, chat: Conversation) -> str:
    if isinstance(error, jinja2.UndefinedError) and str(error).endswith("_token' is undefined"):
        return "The tokenizer's files do not name that token. Load the model's whole folder, or set it as a variable."
    if type(error) is jinja2.TemplateError or isinstance(error, jinja2.exceptions.SecurityError):
        return ""
    if any(isinstance(message.get("content"), list) for message in chat.messages):
        return "It may take content only as a string, and not as blocks."
    if any("content" not in message for message in chat.messages):
        return 'It may need "content" in every message, even if that is "".'
    return ""
