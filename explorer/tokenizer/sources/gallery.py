"""Well-known models, each with a line on what is notable about its tokenizer."""

import tomllib
from functools import cache
from typing import NamedTuple

from explorer.paths import FIXTURES


class Exhibit(NamedTuple):
    source: str  # a Hub name or an OpenAI name
    note: str


@cache
def gallery() -> dict[str, Exhibit]:
    """By title."""
    entries = tomllib.loads((FIXTURES / "gallery.toml").read_text("utf-8"))
    return {title: Exhibit(**entry) for title, entry in entries.items()}
