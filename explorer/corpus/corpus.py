"""A corpus that is ready to be read: as batches for measuring and counting, or as one text for training."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sized
from dataclasses import dataclass, field
from functools import cached_property
from operator import length_hint
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.corpus.batches import Batch, batches
from explorer.corpus.files import CorpusFile, in_worker, too_large
from explorer.corpus.objects import is_table, row_documents, table_documents
from explorer.corpus.options import ReadOptions
from explorer.corpus.reading import Reading
from explorer.corpus.records import Request
from explorer.corpus.streams import Opened
from explorer.errors import about


@dataclass
class Corpus(ABC):
    """It is read once, and `reading` is whole only after that."""

    name: str
    reading: Reading = field(default_factory=Reading, kw_only=True)

    @abstractmethod
    def parts(self) -> Iterator[tuple[str, Iterator[str]]]:
        """Each file's name and its documents, which must be read to their end before the next is asked for."""

    def documents(self) -> Iterator[str]:
        for _, documents in self.parts():
            yield from documents

    def read(self, pack: Callable[[Corpus], Iterator[Batch]]) -> Iterator[Batch]:
        return pack(self)

    @abstractmethod
    def progress(self) -> float | None:
        """The share that has been read, if the size is known."""

    def batches(self) -> Iterator[Batch]:
        return self.read(_batches_of)


def _batches_of(corpus: Corpus) -> Iterator[Batch]:
    for batch in batches(corpus.parts(), corpus.progress):
        corpus.reading.documents += int(batch.filled.sum())
        yield batch


@dataclass
class Rows(Corpus):
    """A table, or an iterable of texts or records."""

    rows: Any
    options: ReadOptions = field(default_factory=ReadOptions)
    _remaining: Iterable[Any] | None = None

    def parts(self) -> Iterator[tuple[str, Iterator[str]]]:
        yield self.name, self._documents()

    def _documents(self) -> Iterator[str]:
        request = Request(self.options.column, self.reading, self.options.wants_chats)
        if is_table(self.rows):
            return table_documents(self.rows, request)
        self._remaining = iter(self.rows)
        return row_documents(self._remaining, request)

    def progress(self) -> float | None:
        left = length_hint(self._remaining, -1)
        return 1 - left / len(self.rows) if left >= 0 and isinstance(self.rows, Sized) else None


@dataclass
class Files(Corpus):
    files: list[CorpusFile]
    _bytes_done: int = 0
    _open: Opened | None = None

    def parts(self) -> Iterator[tuple[str, Iterator[str]]]:
        return ((file.name, self._documents(file)) for file in self.files)

    def _documents(self, file: CorpusFile) -> Iterator[str]:
        with about(file.name if len(self.files) > 1 else None):
            yield from file.documents(file.request(self.reading), self._follow)
        self._bytes_done, self._open = self._bytes_done + file.size, None

    def _follow(self, file: Opened) -> None:
        self._open = file

    @cached_property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def is_uploaded(self) -> bool:
        return not all(isinstance(file.content, Path) for file in self.files)

    def progress(self) -> float | None:
        done, size = self._bytes_done + (self._open.position() if self._open else 0), self.size
        return min(done / size, 1) if size else None

    def read(self, pack: Callable[[Corpus], Iterator[Batch]]) -> Iterator[Batch]:
        if not self.is_uploaded:
            return pack(self)
        found, self.reading = in_worker(self.size, _all_batches, self, pack)
        return iter(found)


def _all_batches(corpus: Files, pack: Callable[[Corpus], Iterator[Batch]]) -> tuple[list[Batch], Reading]:
    found, size = [], 0
    for batch in pack(corpus):
        found.append(batch)
        size += batch.size
        if size > 2 * limits.UPLOADED_CORPUS_BYTES:  # a small file can unpack to any size
            raise too_large()
    return found, corpus.reading
