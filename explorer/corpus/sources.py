"""From whatever the user gives as a corpus to named corpora. All that can be checked early is checked here."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from explorer import limits
from explorer.corpus.corpus import Corpus, Rows
from explorer.corpus.fields import SAMPLE_ROWS
from explorer.corpus.files import CorpusFile
from explorer.corpus.folders import is_meant_as_path, names_file
from explorer.corpus.objects import is_table, values_of
from explorer.corpus.options import ReadOptions
from explorer.corpus.selection import Entry, file_corpora
from explorer.errors import ExplorerError
from explorer.tokenizer.loading import distinct_name


@dataclass(frozen=True)
class Texts:
    """Documents, to be taken as they are even if they happen to name files."""

    documents: Iterable[str]


class Paths(tuple[str, ...]):
    """Strings that are meant to name files, folders or samples, whatever they look like."""


def corpora(given: Any, options: ReadOptions) -> list[Corpus]:
    found: dict[str, Corpus] = {}
    if options.column is not None:
        options = replace(options, column=str(options.column))
    for corpus in _named(given, options):
        corpus.name = distinct_name(corpus.name, found)
        found[corpus.name] = corpus
        if len(found) > limits.CORPUS_FILES:
            raise limits.over_limit("That", limits.CORPUS_FILES, "corpora", "Take the files together.")
    if not found:
        raise ExplorerError("There is no corpus here.", "Give at least one file or document.")
    return list(found.values())


def _named(given: Any, options: ReadOptions) -> Iterator[Corpus]:
    if isinstance(given, Mapping):
        for name, each in given.items():
            parts = list(_named(each, options))
            for part in parts:
                part.name = f"{name}/{part.name}" if len(parts) > 1 else str(name)
                yield part
        return
    if isinstance(given, str | os.PathLike | CorpusFile):
        yield from _of_files([given], options)
    elif isinstance(given, Paths):
        yield from _of_files(list(given), options)
    elif isinstance(given, Texts):
        yield Rows("corpus", [given.documents] if isinstance(given.documents, str) else given.documents)
    elif is_table(given):
        yield Rows("corpus", given, options)
    elif isinstance(given, Iterable) and not isinstance(given, bytes | bytearray):
        yield from _of_iterable(values_of(given), options)
    else:
        remedy = "Give a path, an iterable of texts, a table, or a dict of these."
        raise ExplorerError(f"A {type(given).__name__} is not a corpus.", remedy)


def _of_iterable(given: Iterable[Any], options: ReadOptions) -> list[Corpus]:
    remaining = iter(given)
    sample = list(islice(remaining, SAMPLE_ROWS))
    if sample and all(map(_is_entry, sample)):
        entries = [*sample, *islice(remaining, limits.FOLDER_FILES)]
        if all(isinstance(each, str | os.PathLike | CorpusFile) for each in entries):
            return _of_files(entries, options)
        sample = entries
    for each in sample:
        if isinstance(each, os.PathLike | CorpusFile) or (isinstance(each, str) and names_file(each)):
            other = next(other for other in sample if not _is_entry(other))
            raise ExplorerError(
                f"{str(each)[:100]!r} is a file, but {str(other)[:100]!r} is not.",
                "Give only files, or, if all of these are documents, wrap them in explorer.Texts.",
            )
    can_start_again = isinstance(given, Sized) and not isinstance(given, Iterator)
    return [Rows("corpus", given if can_start_again else chain(sample, remaining), options)]


def _is_entry(given: Any) -> bool:
    return is_meant_as_path(given) if isinstance(given, str) else isinstance(given, os.PathLike | CorpusFile)


def _of_files(entries: list[Entry], options: ReadOptions) -> list[Corpus]:
    return [*file_corpora(entries, options)]
