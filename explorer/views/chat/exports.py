"""A chat as something to copy or save."""

from typing import Any

import orjson

from explorer.analysis.chat.result import COLUMNS, Chat
from explorer.views.tables import csv_bytes

_FIGURES = ("text", "ids", "mask", "has_markers", "count", "template_tokens", "template_share", "trained_tokens")


def chat_record(chat: Chat) -> dict[str, Any]:
    return {
        "tokenizer": chat.tokenizer.name,
        **{name: getattr(chat, name) for name in _FIGURES},
        "tokens": [dict(zip(COLUMNS, row, strict=True)) for row in chat.rows()],
        "findings": [each.record() for each in chat.findings],
        "caveat": chat.caveat,
    }


def export(chat: Chat, form: str) -> str:
    """`form` is "text", "ids", "csv" or "json"."""
    if form == "csv":
        return csv_bytes(chat.tokens).decode()
    if form == "json":
        return orjson.dumps(chat_record(chat)).decode()
    return chat.text if form == "text" else str(chat.ids)
