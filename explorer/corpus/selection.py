"""Which of the given files are read, and which of them make one corpus."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from explorer import limits
from explorer.corpus.corpus import Files
from explorer.corpus.errors import BINARY, EMPTY, NO_COLUMN, NoTextError, UnclearColumnError
from explorer.corpus.files import Columns, CorpusFile
from explorer.corpus.folders import listing_of
from explorer.corpus.options import ReadOptions
from explorer.corpus.reading import Reading
from explorer.corpus.source_code import with_sources_marked
from explorer.errors import ExplorerError, about

Entry = str | os.PathLike[str] | CorpusFile


@dataclass
class _Group:
    """The files of one entry."""

    name: str
    files: list[CorpusFile]
    is_tree: bool = False
    skipped: dict[str, str] = field(default_factory=dict)


def file_corpora(entries: list[Entry], options: ReadOptions) -> Iterator[Files]:
    groups = _groups(entries, options)
    if len(groups) > 1 or any(file.in_folder for file in groups[0].files) or not groups[0].files:
        _drop_files_without_text(groups)
    skipped = {name: reason for group in groups for name, reason in group.skipped.items()}
    corpora = _arranged([group for group in groups if group.files], options.by_file)
    for index, (name, files) in enumerate(corpora):
        yield Files(name, files, reading=Reading(skipped_files={} if index else skipped))


def _groups(entries: list[Entry], options: ReadOptions) -> list[_Group]:
    """A folder leaves out the files that are also given by name, or through an earlier folder."""
    listings = [entry if isinstance(entry, CorpusFile) else listing_of(entry) for entry in entries]
    named = (each for each in listings if not isinstance(each, CorpusFile) and not each.found)
    taken = {path.absolute() for listing in named for path in listing.files.values()}
    name_counts = Counter(path.name for path in taken)
    groups, column, whole = [], options.column, bool(options.whole_files)
    for listing in listings:
        if isinstance(listing, CorpusFile):
            file = replace(listing, column=listing.column or column, whole=listing.whole or whole)
            groups.append(_Group(file.name, [replace(file, wants_chats=options.wants_chats)]))
            continue
        if listing.found:
            paths = {name: path for name, path in listing.files.items() if path.absolute() not in taken}
        else:  # the account must tell a/__init__.py from b/__init__.py
            paths = {path.as_posix() if name_counts[name] > 1 else name: path for name, path in listing.files.items()}
        taken.update(map(Path.absolute, paths.values()))
        files = [
            CorpusFile(name, path, column, whole, listing.found, options.wants_chats) for name, path in paths.items()
        ]
        files = with_sources_marked(files) if options.whole_files is None else files
        groups.append(_Group(listing.name, files, listing.is_tree, listing.skipped))
    return groups


def _drop_files_without_text(groups: list[_Group]) -> None:
    """A damaged file, or one whose column must be asked for, stops the rest: to go on would give a wrong total."""
    refusals: list[ExplorerError] = []
    lack_column: list[ExplorerError] = []
    found_column = False
    for group in groups:
        kept: dict[CorpusFile, Columns] = {}
        for file in group.files:
            try:
                with about(file.name):
                    kept[file] = Columns([], None) if _is_pipe(file) else file.columns()
            except (NoTextError, UnclearColumnError) as error:
                if error.reason is None or not (file.in_folder or error.reason in (EMPTY, BINARY)):
                    raise
                group.skipped[file.name] = error.reason
                (lack_column if error.reason == NO_COLUMN else refusals).append(error)
        found_column |= any(columns.chosen is not None for columns in kept.values())
        if any(columns.has_chats for columns in kept.values()):  # a README's lines are no rows of such a dataset
            group.skipped |= {file.name: "no conversations" for file, each in kept.items() if each.is_plain_text}
        group.files = [file for file in kept if file.name not in group.skipped]
    if lack_column and not found_column:
        raise lack_column[0]
    if not any(group.files for group in groups):
        telling = [error for error in refusals if getattr(error, "reason", None) != EMPTY]
        raise (telling or refusals or [NoTextError(f"There are no files to read in {groups[0].name}.")])[0]


def _is_pipe(file: CorpusFile) -> bool:
    """It can be read only once."""
    return isinstance(file.content, Path) and not file.content.is_file()


def _arranged(groups: list[_Group], by_file: bool | None) -> list[tuple[str, list[CorpusFile]]]:
    corpora: list[tuple[str, list[CorpusFile]]] = []
    for group in groups:
        if by_file is None and (group.is_tree or len(group.files) > limits.CORPUS_FILES):
            corpora.append((group.name, group.files))
        else:
            corpora += [(file.name if file.in_folder else group.name, [file]) for file in group.files]
    if by_file is False or (by_file is None and len(corpora) > limits.CORPUS_FILES):
        files = [file for group in groups for file in group.files]
        return [(groups[0].name if len(groups) == 1 else f"{len(files):,} files", files)]
    return corpora
