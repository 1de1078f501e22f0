"""What can be wrong with one conversation or text. Chat tells of it in these words, and Dataset adds the rows."""

from collections.abc import Iterator
from typing import NamedTuple

from explorer.analysis.chat.records import ASSISTANT, Rendering, TemplateOutline
from explorer.analysis.health.finding import Severity
from explorer.corpus.conversations import Conversation, Message
from explorer.wording import listed

_FOR_THE_RENDERER = ("continue_final_message", "documents")


class Problem(NamedTuple):
    severity: Severity
    consequence: str
    remedy: str


PROBLEMS = {
    "row-rejected": Problem(
        "error", "Such a row is not counted, and a trainer would stop at it.", "Mend or remove it."
    ),
    "double-bos": Problem(
        "error",
        "The model then gets a beginning that it was not trained on.",
        "Take it out of the text, or encode with add_special_tokens=False.",
    ),
    "message-dropped": Problem(
        "error",
        "The model never sees that.",
        "Use a role and a form of content that the template knows, or another template.",
    ),
    "lost-characters": Problem(
        "error",
        "The tokenizer has no piece for them, and drops them or fails.",
        "Clean the text, or use a tokenizer that has all bytes.",
    ),
    "unknown-characters": Problem(
        "warning",
        "The model gets the unknown token, and cannot tell what was there.",
        "Clean the text, or use a tokenizer that covers it.",
    ),
    "special-in-message": Problem(
        "warning",
        "The model cannot tell it from the template's own, so a message can end a turn or forge one.",
        "Take it out of the message, or pass sanitize_control_tokens=True to apply_chat_template.",
    ),
    "special-in-text": Problem(
        "warning",
        "The model gets the token itself, and not its letters.",
        "Unless that is meant, take it out, or encode with split_special_tokens=True.",
    ),
    "empty-answer": Problem("warning", "It teaches the model to say nothing.", "Write the answer, or remove the turn."),
    "nothing-trained": Problem(
        "warning",
        "The loss mask is all zeros, so the loss is 0 or NaN.",
        'Give the conversation a message with the role "assistant", which any {% generation %} must enclose.',
    ),
    "not-traced": Problem(
        "warning",
        "The text and ids are right, but roles, dropped messages and special tokens in messages are not known, nor is "
        "the loss mask unless the template marks it.",
        "Mark each answer with {% generation %} to get the mask.",
    ),
    "input-ignored": Problem("warning", "The model is not told of it.", "Check its name, or use another template."),
    "reasoning-dropped": Problem(
        "note",
        "Templates often keep only the last answer's reasoning, and some keep none.",
        "To train on it, make that answer the last, or use a template that keeps reasoning.",
    ),
}


def problems_before_tokens(
    chat: Conversation, rendering: Rendering, outline: TemplateOutline
) -> Iterator[tuple[str, str]]:
    """Each one's code, and a sentence on it."""
    messages = chat.messages
    if rendering.turns is None:
        yield "not-traced", "The template's own text depends on the messages in a way that cannot be followed."
    for code, parts in (("message-dropped", ("text", "tool call")), ("reasoning-dropped", ("reasoning",))):
        if omitted := rendering.omissions and [each for each in rendering.omissions if each.part in parts]:
            named = (f"the {part} of {numbered(index, messages[index])}" for index, part in omitted)
            yield code, f"The template leaves out {listed(named)}."
    if empty := [numbered(index, message) for index, message in enumerate(messages) if _is_empty_answer(message)]:
        yield "empty-answer", f"There is no text and no tool call in {listed(empty)}."
    if chat.tools or chat.variables:
        given = [*(["tools"] if chat.tools else []), *chat.variables]
        if ignored := [name for name in given if name not in outline.variables and name not in _FOR_THE_RENDERER]:
            yield "input-ignored", f"The template never reads {listed(name[:40] for name in ignored)}."


def numbered(index: int, message: Message) -> str:
    return f"message {index + 1:,} ({message['role'][:20]})"


def _is_empty_answer(message: Message) -> bool:
    if message["role"] != ASSISTANT or message.get("tool_calls") or message.get("function_call"):
        return False
    content = message.get("content", "")
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text", block) if isinstance(block, dict) else block for block in blocks)
    return all(isinstance(text, str) and not text.strip() for text in texts)
