"""A repaired copy of a tokenizer, in which every existing token keeps its id."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from explorer.analysis.health.finding import Edit
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.engine import Engine, build
from explorer.tokenizer.handle import Tokenizer


@dataclass(frozen=True)
class Repair(Displayable):
    view = "explorer.views.health:repair_html"

    name: str
    changes: tuple[str, ...]
    data: bytes = field(repr=False)  # a tokenizer.json in format 1.0

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_bytes(self.data, self.name)

    def save(self, path: str | os.PathLike[str]) -> None:
        try:
            Path(path).write_bytes(self.data)
        except OSError as error:
            raise ExplorerError(f"{path} cannot be written: {error.strerror}.") from None


def repaired_file(engine: Engine, edits: Sequence[Edit]) -> bytes:
    config = orjson.loads(orjson.dumps(engine.config))  # the quickest deep copy
    for edit in edits:
        edit(engine, config)
    repaired = build(config)
    before = engine.vocab | {token.content: token_id for token_id, token in engine.added.items()}
    if moved := next((piece for piece, token_id in before.items() if repaired.token_to_id(piece) != token_id), None):
        raise ExplorerError(f"These repairs would change the id of {moved[:40]!r}. Mend the file's ids first.")
    return orjson.dumps(config)
