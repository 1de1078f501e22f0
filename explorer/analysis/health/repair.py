"""A repaired copy of a tokenizer, in which every existing token keeps its id."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from explorer import limits
from explorer.analysis.health.worker.repairing import is_changed_copy
from explorer.display import Displayable
from explorer.outputs import Output
from explorer.paths import user_path
from explorer.tokenizer.handle import Tokenizer


@dataclass(frozen=True)
class Repair(Displayable, view="health:repair_html"):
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
        return found == self.data or self.source.run(is_changed_copy, found, chars=len(found) // 20)
