"""A model's folder in a zip archive. A small one can unpack to any size, so a worker opens it."""

import io
import zipfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.pools import run_isolated
from explorer.tokenizer.sources import folders
from explorer.wording import quoted
from explorer.workers.worker import Budget

MAGIC = b"PK\x03\x04"


def unzipped(archive: bytes | Path) -> ModelFiles:
    return run_isolated("Unpacking", Budget(20, 10 * limits.FILE_BYTES), _unzipped, archive)


def _unzipped(archive: bytes | Path) -> ModelFiles:
    try:
        with zipfile.ZipFile(io.BytesIO(archive) if isinstance(archive, bytes) else archive) as opened:
            members, main = _model_folder(opened.namelist())

            def read(name: str) -> bytes:
                with opened.open(members[name]) as stream:
                    return folders.contents(folders.blocks_of(stream))

            return folders.gather(members, read, main)
    except ExplorerError, MemoryError:
        raise
    except Exception:  # each kind of compression has an error of its own
        cause = "This zip archive is cut off, damaged or encrypted."
        raise ExplorerError(cause, "Download it again, or unpack it and load the folder.") from None


def _model_folder(paths: list[str]) -> tuple[dict[str, str], str]:
    """The highest folder with a tokenizer: each member's path under its name there, and the tokenizer's name."""
    by_folder: dict[tuple[str, ...], dict[str, str]] = defaultdict(dict)
    for path in paths:
        *folder, name = path.replace("\\", "/").split("/")
        if folder[-1:] == [files.NAMED_TEMPLATES]:
            name = f"{folder.pop()}/{name}"
        if name and not name.startswith(".") and "__MACOSX" not in folder:
            by_folder[tuple(folder)][name] = path
    mains = {}
    for place, members in by_folder.items():
        with suppress(folders.NoVocabularyError):
            mains[place] = folders.vocabulary_file(members)
    if not mains and len(by_folder) == 1:  # perhaps one file under a name of its own
        [(place, members)] = by_folder.items()
        mains[place] = folders.vocabulary_file_among_few(members)
    if not mains:
        cause = "This zip archive, or PyTorch checkpoint, holds no tokenizer."
        raise ExplorerError(cause, "Load the folder that has the model's tokenizer files.")
    depth = min(map(len, mains))
    highest = [place for place in mains if len(place) == depth]
    if len(highest) > 1:
        raise ExplorerError(
            f"This archive holds several models: {quoted(map('/'.join, highest))}.", "Unpack it, and load one."
        )
    return by_folder[highest[0]], mains[highest[0]]
