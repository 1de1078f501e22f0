"""`explorer.load`: from whatever the user has to a Tokenizer."""

import os
from collections.abc import Collection
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from explorer import limits
from explorer.errors import ExplorerError
from explorer.paths import user_path
from explorer.tokenizer import hub
from explorer.tokenizer.bundled import bundled_bytes, catalog
from explorer.tokenizer.handle import Tokenizer


class _File(NamedTuple):
    data: bytes
    name: str
    path: Path | None = None


def load(source: Any, name: str | None = None) -> Tokenizer:
    """Load a tokenizer.

    `source` is the path of a file, or of a folder that holds a tokenizer.json; the bytes of a file; a bundled
    name such as "demo-bpe"; a Hub name such as "openai-community/gpt2"; a `tokenizers.Tokenizer`; or a fast
    tokenizer from `transformers`. `name` is what results will call it.
    """
    if isinstance(source, Tokenizer):
        return source.renamed(name or source.name)
    file = _fetch(source)
    return Tokenizer.from_bytes(file.data, name or file.name, file.path)


def _fetch(source: Any) -> _File:
    if isinstance(source, bytes | bytearray | memoryview):
        return _File(bytes(source), "tokenizer")
    if isinstance(source, str) and source in catalog() and not _holds_tokenizer(source):
        return _File(bundled_bytes(source), source)
    if isinstance(source, str) and not _looks_like_path(source):
        if hub.is_hub_name(source):
            return _File(hub.download(source, anonymous=False), hub.address_of(source).name)
        raise ExplorerError(
            f"{source[:80]!r} is not a file, a folder, a Hub name or a bundled tokenizer ({', '.join(catalog())})."
        )
    if isinstance(source, str | os.PathLike):
        return _read_path(user_path(source))
    live = getattr(source, "backend_tokenizer", source)
    if not hasattr(live, "to_str"):
        raise ExplorerError(
            f"A {type(source).__name__} cannot be loaded. Give a path, bytes, a Hub or bundled name, "
            "a tokenizers.Tokenizer, or a fast tokenizer from transformers."
        )
    origin = str(getattr(source, "name_or_path", ""))
    path = Path(origin, "tokenizer.json").resolve() if origin and _holds_tokenizer(origin) else None
    try:
        return _File(live.to_str().encode(), origin or "tokenizer", path)
    except Exception as error:
        raise ExplorerError(f"This tokenizer cannot be saved as a tokenizer.json: {error}") from None


def _looks_like_path(source: str) -> bool:
    is_json_file = source.endswith(".json") and not hub.is_hub_name(source)
    return os.path.lexists(source) or is_json_file or source.startswith("~")


def _holds_tokenizer(path: str) -> bool:
    return Path(path).is_file() or Path(path, "tokenizer.json").is_file()


def _read_path(path: Path) -> _File:
    try:
        file = path / "tokenizer.json" if path.is_dir() else path
        with file.open("rb") as stream:
            data = stream.read(limits.FILE_BYTES + 1)
    except FileNotFoundError as error:
        raise ExplorerError(f"There is no file {error.filename}. Check the path.") from None
    except (OSError, ValueError) as error:
        raise ExplorerError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None
    name = file.resolve().parent.name if file.name == "tokenizer.json" else file.stem
    return _File(data, name or "tokenizer", file.resolve())


def distinct_name(name: str, taken: Collection[str]) -> str:
    """`name`, or `name (2)`, `name (3)` and so on if it is taken."""
    candidates = (name if number == 1 else f"{name} ({number})" for number in count(1))
    return next(candidate for candidate in candidates if candidate not in taken)


def load_all(sources: Any) -> list[Tokenizer]:
    """Load several sources, under distinct names."""
    if isinstance(sources, str | bytes | os.PathLike | Tokenizer):
        sources = [sources]
    loaded: list[Tokenizer] = []
    for tokenizer in map(load, sources):
        loaded.append(tokenizer.renamed(distinct_name(tokenizer.name, [other.name for other in loaded])))
    return loaded
