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
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine, build, library_failure_as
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
        """It may replace an earlier copy, but never the source, nor any other file."""
        inputs = [self.source.path] if self.source.path else []
        Output(user_path(path), "repaired copy", inputs, self._is_earlier_copy).write(self.data)

    def _is_earlier_copy(self, path: Path) -> bool:
        """A source that was given as bytes or as an object has no path, and is known by what it holds."""
        if path.stat().st_size > limits.FILE_BYTES:
            return False
        found = path.read_bytes()
        return found == self.data or self.source.run(_is_changed_copy, found, chars=len(found) // 20)


def _is_changed_copy(engine: Engine, data: bytes) -> bool:
    """Every repair keeps each token's id, which another model's tokenizer does not."""
    try:
        config = read(data).config
        with library_failure_as(str):
            return config != engine.config and _moved_piece(engine, config) is None
    except ExplorerError:
        return False


def _moved_piece(engine: Engine, config: Config) -> str | None:
    copy = build(config)
    before = engine.vocab | {token.content: token_id for token_id, token in engine.added.items()}
    return next((piece for piece, token_id in before.items() if copy.token_to_id(piece) != token_id), None)


def repaired_file(engine: Engine, edits: Sequence[Edit]) -> bytes:
    config = orjson.loads(orjson.dumps(engine.config))  # the quickest deep copy
    for edit in edits:
        edit(engine, config)
    if moved := _moved_piece(engine, config):
        raise ExplorerError(f"These repairs would change the id of {moved[:40]!r}. Mend the file's ids first.")
    return orjson.dumps(config)
