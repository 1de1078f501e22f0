"""A repaired copy of a tokenizer, in which every existing token keeps its id."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.analysis.health.worker.repairing import is_changed_copy
from explorer.display import Displayable
from explorer.tokenizer.files import TOKENIZER_JSON, ModelFiles
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.saving import is_one_file, write_model


@dataclass(frozen=True)
class Repair(Displayable, view="health:repair_html"):
    name: str
    changes: tuple[str, ...]
    files: Mapping[str, bytes] = field(repr=False)  # a tokenizer.json in format 1.0, and any config files
    source: Tokenizer = field(repr=False)
    changes_config: bool = field(default=False, repr=False)

    @property
    def data(self) -> bytes:
        """The tokenizer.json."""
        return self.files[TOKENIZER_JSON]

    @property
    def tokenizer(self) -> Tokenizer:
        companions, given = (
            {name: data for name, data in self.files.items() if name != TOKENIZER_JSON},
            self.source.files,
        )
        files = ModelFiles(self.data, companions, TOKENIZER_JSON, repo=given.repo, is_upload=given.is_upload)
        return Tokenizer.from_files(files, self.name, self.source.path)

    def save(self, path: str | os.PathLike[str]) -> None:
        """As `Tokenizer.save`. It may replace an earlier copy, but never the source, nor any other file."""
        if self.changes_config and is_one_file(path):
            warnings.warn(
                "Some repairs are to the config, and are only in a copy that is saved as a folder.", stacklevel=2
            )
        write_model(
            path, self.files, "repaired copy", [self.source.path] if self.source.path else [], self._is_earlier_copy
        )

    def _is_earlier_copy(self, found: bytes) -> bool:
        """A source that was given as bytes or as an object has no path, and is known by what it holds."""
        return found != self.source.data and self.source.run(is_changed_copy, found, chars=len(found) // 20)
