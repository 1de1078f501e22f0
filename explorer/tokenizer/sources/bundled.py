"""The tokenizers that ship with the product."""

import tomllib
from functools import cache
from typing import NamedTuple

from explorer.paths import FIXTURES
from explorer.tokenizer.files import ModelFiles

DEFAULT_TOKENIZER = "demo-bpe"
CHAT_TOKENIZER = "demo-chat"


class Bundled(NamedTuple):
    description: str
    sample: str


@cache
def catalog() -> dict[str, Bundled]:
    entries = tomllib.loads((FIXTURES / "catalog.toml").read_text("utf-8"))
    return {name: Bundled(**entry) for name, entry in entries.items()}


def bundled_files(name: str) -> ModelFiles:
    """A test shows that transformers builds just what these files say, so it need not be asked."""
    folder = FIXTURES / "tokenizers"
    configs = {path.name: path.read_bytes() for path in (folder / name).glob("*.j*")}
    return ModelFiles((folder / f"{name}.json").read_bytes(), configs, is_from_transformers=bool(configs))
