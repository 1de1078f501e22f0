"""From whatever the user has to a model's files."""

import io
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

from explorer.errors import ExplorerError, about
from explorer.paths import user_path
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.sources import archives, folders, live
from explorer.tokenizer.sources.bundled import bundled_files, catalog
from explorer.tokenizer.sources.hub_address import (
    FILE_ENDINGS,
    Address,
    DownloadProgress,
    EncodingName,
    address_of,
    is_hub_name,
)

_IN_HUB_CACHE = re.compile(r"models--(?:.+--)?(.+)")


class Fetched(NamedTuple):
    files: ModelFiles
    name: str
    path: Path | None = None  # of the file with the vocabulary


def fetch(source: Any) -> Fetched:
    if isinstance(source, bytes | bytearray | memoryview):
        return Fetched(from_bytes(bytes(source)), "tokenizer")
    if isinstance(source, str) and source in catalog() and not _holds_tokenizer(source):
        return Fetched(bundled_files(source), source)
    if isinstance(source, str) and not _looks_like_path(source):
        if is_hub_name(source):
            return Fetched(download(address_of(source), anonymous=False), address_of(source).name)
        raise ExplorerError(
            f"{source[:80]!r} is not a file, a folder, a Hub name or a bundled tokenizer ({', '.join(catalog())})."
        )
    if isinstance(source, str | os.PathLike):
        return _from_path(user_path(source))
    origin = str(getattr(source, "name_or_path", ""))
    path = Path(origin, files.TOKENIZER_JSON).resolve() if origin and _holds_tokenizer(origin) else None
    return Fetched(live.files_of(source), origin or "tokenizer", path)


def from_bytes(data: bytes) -> ModelFiles:
    if data.startswith(archives.MAGIC):
        return archives.unzipped(data)
    return ModelFiles(folders.contents(folders.blocks_of(io.BytesIO(data))))


def download(
    address: Address | EncodingName, *, anonymous: bool, progress: DownloadProgress = lambda done, total: None
) -> ModelFiles:
    """An anonymous download sends no token, and sees only files that were themselves downloaded without one."""
    from explorer.tokenizer.sources import hub, openai  # huggingface_hub is slow to import, and most runs never need it

    if isinstance(address, EncodingName):
        return openai.download(address.encoding, progress)
    return hub.download(address, anonymous, progress)


def _looks_like_path(source: str) -> bool:
    names_a_file = source.endswith(FILE_ENDINGS) and not is_hub_name(source)
    return os.path.lexists(source) or names_a_file or source.startswith("~")


def _holds_tokenizer(path: str) -> bool:
    return Path(path).is_file() or any(Path(path, name).is_file() for name in files.VOCABULARY_FILES)


def _from_path(path: Path) -> Fetched:
    try:
        if path.is_dir():
            with about(str(path)):
                found = _from_folder(path)
            return Fetched(found, _folder_name(path), (path / found.file_name).resolve())
        with about(name := name_of_file(path.name, _folder_name(path.parent))):
            return Fetched(_from_file(path), name, path.resolve())
    except FileNotFoundError as error:
        raise ExplorerError(f"There is no file {error.filename}.", "Check the path.") from None
    except (OSError, ValueError) as error:
        raise ExplorerError(f"{path} cannot be read: {getattr(error, 'strerror', error)}.") from None


def _from_file(path: Path) -> ModelFiles:
    if folders.needs_companions(path.name):
        return _from_folder(path.parent, path.name)
    with path.open("rb") as stream:
        if stream.peek(len(archives.MAGIC)).startswith(archives.MAGIC) and path.is_file():
            return archives.unzipped(path.absolute())
        return ModelFiles(folders.contents(folders.blocks_of(stream)), file_name=path.name)


def _from_folder(folder: Path, main: str | None = None) -> ModelFiles:
    def read(name: str) -> bytes:
        with (folder / name).open("rb") as stream:
            return folders.contents(folders.blocks_of(stream))

    paths = [*folder.iterdir(), *(folder / files.NAMED_TEMPLATES).glob("*.jinja")]
    names = {path.relative_to(folder).as_posix() for path in paths if path.is_file() and path.name[0] != "."}
    return folders.gather(names, read, main)


def _folder_name(folder: Path) -> str:
    """In the Hugging Face cache, a model's files are in models--OWNER--NAME/snapshots/COMMIT."""
    folder = folder.resolve()
    cached = folder.parent.name == "snapshots" and _IN_HUB_CACHE.fullmatch(folder.parent.parent.name)
    return (cached[1] if cached else folder.name) or "tokenizer"


def name_of_file(file_name: str, folder_name: str = "") -> str:
    """What to call its tokenizer. Other formats keep their ending, which tells a file from its conversion."""
    if file_name in files.VOCABULARY_FILES and folder_name:
        return folder_name if file_name == files.TOKENIZER_JSON else f"{folder_name} {file_name}"
    keeps_ending = file_name in files.VOCABULARY_FILES[1:] or file_name.endswith((".model", ".gguf", ".tiktoken"))
    return file_name if keeps_ending else Path(file_name).stem or "tokenizer"
