"""The files that a path stands for: itself, those in a folder at any depth, those of a pattern, or a bundled sample."""

import glob
import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from explorer import limits
from explorer.corpus.files import ARROW_SUFFIXES, JSON_SUFFIXES, PACKED_SUFFIXES, TABLE_SUFFIXES, CorpusFile
from explorer.corpus.reading import CHAT_SAMPLE, SAMPLES
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES, user_path

ALL_SAMPLES = {name: FIXTURES / "corpora" / f"{name}.txt" for name in SAMPLES}
_BUNDLED = ALL_SAMPLES | {CHAT_SAMPLE: FIXTURES / "corpora" / f"{CHAT_SAMPLE}.jsonl"}

_SUFFIXES = (".txt", ".md", *JSON_SUFFIXES, *TABLE_SUFFIXES, *ARROW_SUFFIXES, *PACKED_SUFFIXES)
_WILDCARD = re.compile(r"[*?\[]")
_PATH_CHARS = 4096


@dataclass
class Listing:
    name: str
    files: dict[str, Path]  # by the name to show
    found: bool = False  # whether the files were looked for, rather than named
    skipped: dict[str, str] = field(default_factory=dict)

    @property
    def is_tree(self) -> bool:
        return any("/" in name for name in self.files)


def sample_file(name: str) -> CorpusFile:
    """The sample itself, even if the working folder has a file called `code`."""
    return CorpusFile(name, _BUNDLED[name])


def sample_files() -> list[CorpusFile]:
    return list(map(sample_file, SAMPLES))


def names_file(text: str) -> bool:
    return _may_be_path(text) and os.path.isfile(user_path(text))  # noqa: PTH113 - Path.is_file can raise


def is_meant_as_path(text: str) -> bool:
    """It names something, or it is spelled like the name of a corpus file, even if there is none."""
    if not _may_be_path(text):
        return False
    has_folder = text.startswith(("/", "./", "../", "~")) or text[1:3] == ":\\"
    is_spelled_so = text.lower().endswith(_SUFFIXES) and (has_folder or " " not in text)
    is_pattern = " " not in text and bool(re.search(r"/\*|\*\.\w+$", text))
    return is_spelled_so or is_pattern or text in _BUNDLED or os.path.lexists(user_path(text))


def _may_be_path(text: str) -> bool:
    """`.` and `/` are folders, but in a list of strings they are more likely to be text."""
    return len(text) < _PATH_CHARS and text.isprintable() and any(map(str.isalnum, text))


def listing_of(given: str | os.PathLike[str]) -> Listing:
    text = os.fspath(given)
    if given in _BUNDLED and not os.path.lexists(text):
        return Listing(text, {text: _BUNDLED[text]})
    if text and "\0" not in text and len(text) < _PATH_CHARS:
        path = user_path(text)
        if os.path.isdir(path):  # noqa: PTH112
            return _folder(path)
        if os.path.exists(path):  # noqa: PTH110
            return Listing(path.name, {path.name: path})
        if _WILDCARD.search(text) and (listing := _matches(path)).files:
            return listing
    raise ExplorerError(
        f"There is no file {text[:200]!r}.",
        f"Give a path, a sample ({', '.join(_BUNDLED)}) or a list of texts. "
        "Texts that look like paths go in explorer.Texts.",
    )


def _folder(root: Path) -> Listing:
    listing = Listing(root.resolve().name or str(root), {}, found=True)

    def unreadable(error: OSError) -> None:
        listing.skipped[f"{Path(error.filename).name}/"] = "unreadable"

    for folder, folders, names in os.walk(root, onerror=unreadable):
        inside = "".join(f"{part}/" for part in Path(folder).relative_to(root).parts)
        for name in sorted([*folders, *names]):
            path = Path(folder, name)
            if name.startswith("."):
                listing.skipped[inside + name] = "hidden"
            elif os.path.isfile(path):  # noqa: PTH113
                _add(listing, inside + name, path)
            elif not os.path.isdir(path) or path.is_symlink():  # noqa: PTH112 - a link to a folder can lead in a circle
                listing.skipped[inside + name] = "not a plain file or folder"
        folders[:] = sorted(name for name in folders if not name.startswith("."))
    return listing


def _matches(pattern: Path) -> Listing:
    """Windows' shells leave patterns to the program."""
    root = next((folder for folder in pattern.parents if not _WILDCARD.search(str(folder))), Path())
    listing = Listing(str(pattern), {}, found=True)
    for match in filter(os.path.isfile, glob.iglob(str(pattern), recursive=True)):  # noqa: PTH207
        _add(listing, Path(match).relative_to(root).as_posix(), Path(match))
    listing.files = dict(sorted(listing.files.items()))
    return listing


def _add(listing: Listing, name: str, path: Path) -> None:
    if len(listing.files) == limits.FOLDER_FILES:
        raise limits.over_limit(listing.name, limits.FOLDER_FILES, "files", "Give a folder inside it.")
    listing.files[name] = path
