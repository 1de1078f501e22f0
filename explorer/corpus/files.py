"""One corpus file, on disk or uploaded, as a stream of documents."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO, Any, NamedTuple

from explorer import limits
from explorer.corpus.batches import Unfinished
from explorer.corpus.column_kinds import USUAL_NAMES, Holds, is_known_name, values_hold
from explorer.corpus.errors import NoTextError, UnclearColumnError
from explorer.corpus.fields import Field, fields_of
from explorer.corpus.json_files import is_json_lines, is_one_object, json_records
from explorer.corpus.reading import CONVERSATION, Reading
from explorer.corpus.records import Request, record_documents
from explorer.corpus.spreadsheets import is_table, table_documents
from explorer.corpus.streams import READ_CHARS, Opened, as_text, head_text, opened
from explorer.errors import ExplorerError
from explorer.tokenizer.pools import run_isolated
from explorer.workers.worker import Budget

PACKED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")
JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
TABLE_SUFFIXES = (".csv", ".tsv")
_VAGUE_SUFFIXES = ("", ".txt", ".tab", ".dat")
_ARROW_FORMATS = {rb"PAR1[\x00-\x1f]": "Parquet", rb"ARROW1\x00\x00|\xff\xff\xff\xff...\x00": "Arrow"}
ARROW_SUFFIXES = {".parquet": "Parquet", ".arrow": "Arrow", ".feather": "Arrow"}


class Columns(NamedTuple):
    offered: list[str]  # the likeliest first; none for plain text
    chosen: str | None
    is_plain_text: bool = False
    question: str | None = None  # if the user must choose
    has_chats: bool = False


@dataclass(frozen=True)
class CorpusFile:
    name: str
    content: Path | bytes = field(repr=False)
    column: str | None = None  # where a table has its text
    whole: bool = False  # whether a text file is one document, rather than one a line
    in_folder: bool = False  # whether it was found, rather than named
    wants_chats: bool = False  # whether a conversation is one document, rather than one a message
    is_source: bool = False  # whether it is one document of text, whatever its name says

    @property
    def size(self) -> int:
        return self.content.stat().st_size if isinstance(self.content, Path) else len(self.content)

    @property
    def suffix(self) -> str:
        """That of `a.jsonl.gz` is `.jsonl`."""
        name = PurePath((self.content.name if isinstance(self.content, Path) else self.name).lower())
        return PurePath(name.stem).suffix if name.suffix in PACKED_SUFFIXES else name.suffix

    def columns(self) -> Columns:
        """Reads as far as the first text, and so refuses most of what reading it all would."""
        return _columns(self) if isinstance(self.content, Path) else in_worker(self.size, _columns, self)

    def request(self, reading: Reading) -> Request:
        return Request(self.column, reading, self.wants_chats)

    def documents(self, request: Request, on_open: Callable[[Opened], object] = lambda _: None) -> Generator[str]:
        with opened(self.content) as file:
            on_open(file)
            request.reading.files.append(self.name)
            yield from self._documents(file, request)

    def _documents(self, file: Opened, request: Request) -> Iterator[str]:
        if not file.head:
            return iter(())
        if self.is_source:
            head_text(file.head)
            request.reading.note("file")
            return _whole(as_text(file, keep_line_ends=True))
        if format := next((name for start, name in _ARROW_FORMATS.items() if re.match(start, file.head, re.S)), None):
            from explorer.corpus import arrow  # slow to import, and other formats do without it

            return arrow.file_documents(file.stream, format, request)
        if file.head.startswith(b"version https://git-lfs"):
            raise ExplorerError("It is a Git LFS pointer.", "Fetch the real file with `git lfs pull`.")
        if format := ARROW_SUFFIXES.get(self.suffix):
            raise ExplorerError(f"It is not a whole {format} file.", "Export or download it again.")
        head = head_text(file.head)
        is_vague = self.suffix in _VAGUE_SUFFIXES and not self.whole
        if self._is_json(head, is_vague):
            records = json_records(as_text(file, keep_line_ends=False), head)
            may_be_settings = self.in_folder and self.suffix == ".json" and not self.column and is_one_object(head)
            return record_documents(_unless_settings(records) if may_be_settings else records, request)
        if self.suffix in TABLE_SUFFIXES or (is_vague and is_table(head, self.column)):
            return table_documents(as_text(file, keep_line_ends=True), request, from_spreadsheet=self.suffix == ".txt")
        request.reading.note("file" if self.whole else "line")
        return (_whole if self.whole else _lines)(as_text(file, keep_line_ends=self.whole))

    def _is_json(self, head: str, is_vague: bool) -> bool:
        if self.suffix in JSON_SUFFIXES:  # in a source tree, a .json file is code like the rest
            return not (self.suffix == ".json" and self.whole and self.column is None)
        may_be = is_vague and (self.column is not None or not self.suffix)
        return may_be and head.lstrip().startswith('{"') and (is_json_lines(head) or "\n" not in head)


def in_worker[T](size: int, reader: Callable[..., T], *args: Any) -> T:
    """An upload is parsed in a worker, where it can neither stall nor crash the server."""
    if size > limits.UPLOADED_CORPUS_BYTES:
        raise too_large()
    return run_isolated("Reading the file", Budget(8 + size / limits.MB, 1000 * limits.MB), reader, *args)


def too_large() -> ExplorerError:
    remedy = "Upload a part of it, or measure it with `tokenizer-explorer compare`."
    return limits.over_limit("It", limits.UPLOADED_CORPUS_BYTES, "bytes", remedy)


def _columns(file: CorpusFile) -> Columns:
    request = file.request(Reading())
    with closing(file.documents(request)) as documents:
        if not any(documents):
            raise NoTextError()
    reading = request.reading
    chosen, is_plain_text = next(iter(reading.columns), None), reading.units in (["line"], ["file"])
    return Columns(request.offered, chosen, is_plain_text, has_chats=CONVERSATION in reading.units)


def columns_or_question(file: CorpusFile) -> Columns:
    try:
        return file.columns()
    except UnclearColumnError as error:
        return Columns(error.candidates, None, question=str(error))


def _unless_settings(records: Iterator[Any]) -> Iterator[Any]:
    """A dataset's folder has files such as `dataset_info.json` beside the data."""
    for record in records:
        fields = fields_of([record], may_be_column=True)
        if not any(each.unit == "message" or _is_text_of_documents(each) for each in fields):
            raise NoTextError("It holds settings, and no documents.", reason="settings")
        yield record
        break
    yield from records


def _is_text_of_documents(column: Field) -> bool:
    is_list = column.unit == "item" and (not column.keys or is_known_name(column.keys[-1]))
    return (is_list and values_hold(column.values) == Holds.TEXT) or column.name in USUAL_NAMES


def _whole(text: IO[str]) -> Iterator[str]:
    while chunk := text.read(READ_CHARS):
        yield Unfinished(chunk)
    yield ""


def _lines(text: IO[str]) -> Iterator[str]:
    """Read by size and not by line, since one line can be the whole file."""
    rest = ""
    while chunk := text.read(READ_CHARS):
        *lines, rest = chunk.split("\n")
        yield from lines
        yield Unfinished(rest)
    if rest:
        yield ""
