"""The tokenizers that ship with the product."""

import tomllib
from functools import cache
from typing import NamedTuple

from explorer.paths import FIXTURES

DEFAULT_TOKENIZER = "demo-bpe"


class Bundled(NamedTuple):
    description: str
    sample: str


@cache
def catalog() -> dict[str, Bundled]:
    entries = tomllib.loads((FIXTURES / "catalog.toml").read_text("utf-8"))
    return {name: Bundled(**entry) for name, entry in entries.items()}


def bundled_bytes(name: str) -> bytes:
    return (FIXTURES / "tokenizers" / f"{name}.json").read_bytes()
