"""A whole corpus as one text, in which each document ends a line."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from explorer.corpus.batches import NO_TEXT, Unfinished
from explorer.corpus.corpus import Corpus, Files
from explorer.corpus.errors import NoTextError
from explorer.corpus.files import in_worker
from explorer.corpus.options import ReadOptions
from explorer.corpus.reading import Reading
from explorer.corpus.sources import corpora
from explorer.errors import about
from explorer.tokenizer.pieces import utf8

CheckSize = Callable[[int], None]  # is given the bytes so far, and raises if they are too many


class Joined(NamedTuple):
    text: str
    reading: Reading | None = None  # None for a text that was given as it is


def joined(given: Any, column: str | None, whole_files: bool, check_size: CheckSize) -> Joined:
    found = corpora(given, ReadOptions(column, whole_files, by_file=False))
    if sizes := [corpus.size for corpus in found if isinstance(corpus, Files) and corpus.is_uploaded]:
        return in_worker(sum(sizes), _join, found, check_size)
    return _join(found, check_size)


def _join(found: list[Corpus], check_size: CheckSize) -> Joined:
    reading, parts, size = Reading(), [], 0
    for corpus in found:
        reading.skipped_files |= corpus.reading.skipped_files
        corpus.reading = reading
        with about(corpus.name):
            for part in _parts(corpus):
                check_size(size := size + len(utf8(part)))
                parts.append(part)
    text = "".join(parts)
    if not text.strip():
        with about(", ".join(corpus.name for corpus in found)):
            raise NoTextError()
    return Joined(text, reading)


def _parts(corpus: Corpus) -> Iterator[str]:
    last = ""  # of the document so far
    for part in corpus.documents():
        if part is NO_TEXT:
            continue
        if part:
            yield (last := part)
        if type(part) is not Unfinished:
            if not last.endswith("\n"):
                yield "\n"
            if last:
                corpus.reading.documents += 1
            last = ""
