"""From whatever the user gives as a corpus to named streams of batches."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from operator import length_hint
from pathlib import Path
from typing import Any, NamedTuple

from explorer import limits
from explorer.analysis.corpus.batches import Batch, batches
from explorer.analysis.corpus.files import CorpusFile
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES
from explorer.tokenizer.sources import distinct_name

SAMPLES = ("prose", "code", "json", "numbers")
ALL_SAMPLES = {name: FIXTURES / "corpora" / f"{name}.txt" for name in SAMPLES}


class Paths(tuple[str, ...]):
    """Strings that name files, folders or samples. In a plain list, they would be documents."""


class Corpus(NamedTuple):
    name: str
    batches: Callable[[], Iterable[Batch]]


def corpora(given: Any, column: str | None = None, whole_files: bool = False) -> list[Corpus]:
    """Paths are checked at once, so that a slip in the last does not come to light only after measuring the rest."""
    found: dict[str, Corpus] = {}
    for corpus in _named(given, column, whole_files):
        name = distinct_name(corpus.name, found)
        found[name] = corpus._replace(name=name)
        if len(found) > limits.CORPUS_FILES:
            raise ExplorerError(f"That is more than {limits.CORPUS_FILES} corpus files. Join them into fewer.")
    if not found:
        raise ExplorerError("There is no corpus to measure. Give at least one file or document.")
    return list(found.values())


def _named(given: Any, column: str | None, whole_files: bool) -> Iterable[Corpus]:
    if isinstance(given, Mapping):
        for name, each in given.items():
            parts = list(_named(each, column, whole_files))
            yield from (part._replace(name=f"{name}/{part.name}" if len(parts) > 1 else str(name)) for part in parts)
    elif isinstance(given, CorpusFile):
        yield Corpus(given.name, given.batches)
    elif isinstance(given, str | os.PathLike):
        for name, path in _files(given):
            yield Corpus(name, CorpusFile(path.name, path, column, whole_files).batches)
    elif isinstance(given, Paths) or _holds_files(given):
        for each in given:
            yield from _named(each, column, whole_files)
    elif isinstance(given, Iterable) and not isinstance(given, bytes) and not hasattr(given, "columns"):
        yield Corpus("corpus", partial(_batches_of, given))
    else:
        raise ExplorerError(
            f"A {type(given).__name__} is not a corpus. Give a path, an iterable of texts such as one column of a "
            "table, or a dict of these."
        )


def _holds_files(given: Any) -> bool:
    is_list = isinstance(given, list | tuple) and len(given) > 0
    return is_list and all(isinstance(each, os.PathLike | CorpusFile) for each in given)


def _files(given: str | os.PathLike[str]) -> list[tuple[str, Path]]:
    path = Path(os.path.expanduser(given))  # noqa: PTH111 - Path.expanduser raises on an unknown ~name
    if given in SAMPLES and not os.path.isfile(path):  # noqa: PTH113
        return [(str(given), ALL_SAMPLES[str(given)])]
    if not given or not os.path.lexists(path):
        raise ExplorerError(
            f"There is no file {str(given)[:200]!r}. Give a path, a sample ({', '.join(SAMPLES)}) or a list of texts."
        )
    try:
        inside = sorted(path.iterdir()) if path.is_dir() else None
    except OSError as error:
        raise ExplorerError(f"{path} cannot be read: {error.strerror}.") from None
    files = [path] if inside is None else [each for each in inside if each.is_file() and each.name[0] != "."]
    return [(file.name, file) for file in files]


def _batches_of(documents: Iterable[str]) -> Iterable[Batch]:
    if not isinstance(documents, list | tuple):
        return batches(documents, lambda: None)
    remaining = iter(documents)
    return batches(remaining, lambda: 1 - length_hint(remaining) / len(documents))
