"""Copies of downloaded tokenizers on disk, so that a lesson prepared online also works offline."""

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import constants

from explorer import limits

CACHE_BYTES = 500 * limits.MB


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]


@dataclass(frozen=True)
class Cache:
    """A folder of files named by digests, so no name leads outside it. A full or read-only disk is not an error."""

    folder: Path

    def get(self, url: str, version: str | None = None) -> bytes | None:
        """The copy of that version, or of any version if none is given."""
        with suppress(OSError):
            for path in self.folder.glob(f"{_digest(url)}-{'*' if version is None else _digest(version)}"):
                data = path.read_bytes()
                with suppress(OSError):
                    path.touch()
                return data
        return None

    def put(self, url: str, version: str, data: bytes) -> None:
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            # Written aside and then renamed, so that another visitor never reads half a file.
            with tempfile.NamedTemporaryFile(dir=self.folder, delete=False) as file:
                file.write(data)
            self.forget(url)
            Path(file.name).replace(self.folder / f"{_digest(url)}-{_digest(version)}")
        with suppress(OSError):
            self._drop_least_recently_used()

    def _drop_least_recently_used(self) -> None:
        total = 0
        for path in sorted(self.folder.iterdir(), key=lambda path: path.stat().st_mtime_ns, reverse=True):
            total += path.stat().st_size
            if total > CACHE_BYTES:
                path.unlink(missing_ok=True)

    def forget(self, url: str) -> None:
        with suppress(OSError):
            for copy in self.folder.glob(f"{_digest(url)}-*"):
                copy.unlink(missing_ok=True)


def cache_of(is_signed_in: bool) -> Cache:
    return Cache(Path(constants.HF_ASSETS_CACHE, "tokenizer-explorer", "signed-in" if is_signed_in else "public"))
