"""A corpus file, on disk or uploaded, as a stream of documents."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import Any, TypeVar

from explorer import limits
from explorer.analysis.corpus import records, spreadsheets
from explorer.analysis.corpus.batches import Batch, Unfinished, batches
from explorer.errors import ExplorerError
from explorer.workers.pool import run_isolated, turn_for
from explorer.workers.worker import Budget

T = TypeVar("T")

_FORMATS = {".jsonl": "JSON Lines", ".ndjson": "JSON Lines", ".csv": "CSV", ".tsv": "CSV", ".parquet": "Parquet"}
_NOT_TEXT = {
    (b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ"): "It is compressed. Unpack it first.",
    (
        b"PK\x03\x04",
        b"\xd0\xcf\x11\xe0",
    ): "It is a workbook, Word or ZIP file. Save it as CSV or plain text.",
    (b"%PDF-", b"{\\rtf"): "It is a PDF or RTF document. Save it as plain text.",
    (b"version https://git-lfs",): "It is a Git LFS pointer. Fetch the real file with `git lfs pull`.",
}
_READ_CHARS = 2**20


@dataclass(frozen=True)
class CorpusFile:
    name: str  # its extension gives the format
    content: Path | bytes = field(repr=False)
    column: str | None = None  # where a table has its text
    whole: bool = False  # whether a text file is one document, rather than one a line

    @property
    def format(self) -> str:
        suffix = PurePath(self.name).suffix.lower()
        return "JSON Lines" if suffix == ".json" and self.column else _FORMATS.get(suffix, "text")

    def columns(self) -> list[str]:
        """The columns that could hold the text, the likeliest first. A text file has none."""
        return self._read(_columns)

    def batches(self) -> Iterable[Batch]:
        return _batches(self) if isinstance(self.content, Path) else self._read(_all_batches)

    def _read(self, reader: Callable[["CorpusFile"], T]) -> T:
        """An upload is parsed in a worker, where it can neither stall nor crash the server."""
        if isinstance(self.content, Path):
            return reader(self)
        size = len(self.content)
        if size > limits.UPLOADED_CORPUS_BYTES:
            raise _too_large()
        with turn_for(size):
            return run_isolated("Reading the file", Budget(8 + size / limits.MB, 1000 * limits.MB), reader, self)


def _too_large() -> ExplorerError:
    return ExplorerError(
        f"It holds over {limits.UPLOADED_CORPUS_BYTES // limits.MB} MB. Upload a part of it, or measure it with "
        "`tokenizer-explorer compare`."
    )


def _columns(file: CorpusFile) -> list[str]:
    with _opened(file) as (stream, _):
        if file.format == "Parquet":
            return records.parquet_columns(stream)
        text = _as_text(stream)
        readers = {"JSON Lines": records.json_columns, "CSV": spreadsheets.columns}
        return readers[file.format](text) if file.format in readers else []


def _batches(file: CorpusFile) -> Iterator[Batch]:
    with _opened(file) as (stream, size):
        source = stream if file.format == "Parquet" else _as_text(stream)
        yield from batches(_documents(file, source), lambda: min(stream.tell() / size, 1) if size else None)


def _all_batches(file: CorpusFile) -> list[Batch]:
    found, size = [], 0
    for batch in _batches(file):
        found.append(batch)
        size += len(batch.data) + batch.ends.nbytes
        if size > 2 * limits.UPLOADED_CORPUS_BYTES:  # a small Parquet file can unpack to any size
            raise _too_large()
    return found


def _documents(file: CorpusFile, source: io.BufferedReader | io.TextIOWrapper) -> Iterable[str]:
    if not isinstance(source, io.TextIOWrapper):
        return records.parquet_documents(source, file.column)
    if file.format == "JSON Lines":
        return records.json_documents(source, file.column)
    if file.format == "CSV":
        return spreadsheets.documents(source, file.column)
    return map(Unfinished, iter(partial(source.read, _READ_CHARS), "")) if file.whole else _lines(source)


def _lines(text: io.TextIOWrapper) -> Iterator[str]:
    """Read by size and not by line, since one line can be the whole file."""
    while chunk := text.read(_READ_CHARS):
        *lines, rest = chunk.split("\n")
        yield from lines
        yield Unfinished(rest)


@contextmanager
def _opened(file: CorpusFile) -> Iterator[tuple[io.BufferedReader, int]]:
    """The file's bytes, and their number. A pipe has none."""
    content = file.content
    try:
        raw: Any = content.open("rb", buffering=0) if isinstance(content, Path) else io.BytesIO(content)
        with io.BufferedReader(raw) as stream:
            size = content.stat().st_size if isinstance(content, Path) else len(content)
            yield stream, size if stream.seekable() else 0
    except OSError as error:
        raise ExplorerError(f"It cannot be read: {error.strerror or error}.") from None
    except UnicodeDecodeError as error:
        before = error.object[max(error.start - 30, 0) : error.start].decode(error.encoding, "ignore")
        raise ExplorerError(
            f"It is not valid {error.encoding.upper()}: byte 0x{error.object[error.start]:02X} follows {before!r}. "
            'Save it as UTF-8 (in Excel, as "CSV UTF-8").'
        ) from None


def _as_text(stream: io.BufferedReader) -> io.TextIOWrapper:
    """Any line end reads as a newline, and a byte-order mark is not text."""
    head = stream.peek(64)[:64]
    if head.startswith(b"PAR1\x15"):
        raise ExplorerError("It is a Parquet file. Give it a name that ends in .parquet.")
    for signatures, advice in _NOT_TEXT.items():
        if head.startswith(signatures):
            raise ExplorerError(advice)
    return io.TextIOWrapper(stream, json.detect_encoding(head))
