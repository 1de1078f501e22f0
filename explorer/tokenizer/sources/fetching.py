"""From whatever the user has to the bytes of a file."""

import os
from pathlib import Path
from typing import Any, NamedTuple

from explorer import limits
from explorer.errors import ExplorerError
from explorer.paths import user_path
from explorer.tokenizer.sources.bundled import bundled_bytes, catalog
from explorer.tokenizer.sources.hub_address import Address, DownloadProgress, address_of, is_hub_name


class TokenizerFile(NamedTuple):
    data: bytes
    name: str
    path: Path | None = None


def fetch(source: Any) -> TokenizerFile:
    if isinstance(source, bytes | bytearray | memoryview):
        return TokenizerFile(bytes(source), "tokenizer")
    if isinstance(source, str) and source in catalog() and not _holds_tokenizer(source):
        return TokenizerFile(bundled_bytes(source), source)
    if isinstance(source, str) and not _looks_like_path(source):
        if is_hub_name(source):
            return TokenizerFile(download(address_of(source), anonymous=False), address_of(source).name)
        raise ExplorerError(
            f"{source[:80]!r} is not a file, a folder, a Hub name or a bundled tokenizer ({', '.join(catalog())})."
        )
    if isinstance(source, str | os.PathLike):
        return _read_path(user_path(source))
    live = getattr(source, "backend_tokenizer", source)
    if not hasattr(live, "to_str"):
        raise ExplorerError(
            f"A {type(source).__name__} cannot be loaded.",
            "Give a path, bytes, a Hub or bundled name, a tokenizers.Tokenizer, or a fast tokenizer from transformers.",
        )
    origin = str(getattr(source, "name_or_path", ""))
    path = Path(origin, "tokenizer.json").resolve() if origin and _holds_tokenizer(origin) else None
    try:
        return TokenizerFile(live.to_str().encode(), origin or "tokenizer", path)
    except Exception as error:
        raise ExplorerError(f"This tokenizer cannot be saved as a tokenizer.json: {error}") from None


def download(address: Address, *, anonymous: bool, progress: DownloadProgress = lambda done, total: None) -> bytes:
    """An anonymous download sends no token, and sees only files that were themselves downloaded without one."""
    from explorer.tokenizer.sources import hub  # huggingface_hub is slow to import, and most runs never need it

    return hub.download(address, anonymous, progress)


def _looks_like_path(source: str) -> bool:
    is_json_file = source.endswith(".json") and not is_hub_name(source)
    return os.path.lexists(source) or is_json_file or source.startswith("~")


def _holds_tokenizer(path: str) -> bool:
    return Path(path).is_file() or Path(path, "tokenizer.json").is_file()


def _read_path(path: Path) -> TokenizerFile:
    try:
        file = path / "tokenizer.json" if path.is_dir() else path
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise ExplorerError(f"There is no file {error.filename}.", "Check the path.") from None
    except (OSError, ValueError) as error:
        raise ExplorerError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    name = file.resolve().parent.name if file.name == "tokenizer.json" else file.stem
    return TokenizerFile(data, name or "tokenizer", file.resolve())
