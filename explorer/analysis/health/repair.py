"""A repaired copy of a tokenizer, in which every existing token keeps its id."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from explorer import limits
from explorer.analysis.health.finding import Edit
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.outputs import Output
from explorer.paths import user_path
from explorer.tokenizer.engine import Engine, build
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.reading import read


@dataclass(frozen=True)
class Repair(Displayable):
    view = "explorer.views.health:repair_html"

    name: str
    changes: tuple[str, ...]
    data: bytes = field(repr=False)  # a tokenizer.json in format 1.0
    source: Tokenizer = field(repr=False)

    @property
    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_bytes(self.data, self.name, self.source.path)

    def save(self, path: str | os.PathLike[str]) -> None:
        """It may replace an earlier copy, but never the source, nor a file that is no tokenizer."""
        inputs = [self.source.path] if self.source.path else []
        Output(user_path(path), "repaired copy", inputs, self._is_earlier_copy).write(self.data)

    def _is_earlier_copy(self, path: Path) -> bool:
        """A source that was given as bytes or as an object has no path, and is known by what it holds."""
        if path.stat().st_size > limits.FILE_BYTES:
            return False
        found = path.read_bytes()
        return found == self.data or self.source.run(_is_another_tokenizer, found, chars=len(found) // 20)


def _is_another_tokenizer(engine: Engine, data: bytes) -> bool:
    try:
        return read(data).config != engine.config
    except ExplorerError:
        return False


def repaired_file(engine: Engine, edits: Sequence[Edit]) -> bytes:
    config = orjson.loads(orjson.dumps(engine.config))  # the quickest deep copy
    for edit in edits:
        edit(engine, config)
    repaired = build(config)
    before = engine.vocab | {token.content: token_id for token_id, token in engine.added.items()}
    if moved := next((piece for piece, token_id in before.items() if repaired.token_to_id(piece) != token_id), None):
        raise ExplorerError(f"These repairs would change the id of {moved[:40]!r}. Mend the file's ids first.")
    return orjson.dumps(config)
