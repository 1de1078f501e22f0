"""A corpus in batches that say where each document came from, for a caller who reports on rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from explorer import limits
from explorer.corpus.batches import ChatDocument, SameRow, Unfinished
from explorer.corpus.corpus import Corpus
from explorer.errors import ExplorerError

# About a second of a worker's time. Outside ASCII, a character may take several tokens, and counts as two.
BATCH_CHARS = 3_000_000
_MOST_CHATS, _MOST_TEXTS = 4_000, 200_000


@dataclass
class RowBatch:
    """It has no empty document, and either conversations or texts."""

    are_chats: bool = False
    documents: list[str] = field(default_factory=list)  # the first may be the rest of one from the last batch
    rows: list[int] = field(default_factory=list)  # for each, the number of its line or record, from 1
    file_starts: dict[int, str] = field(default_factory=dict)  # by the index of a file's first document here
    unfinished: str = ""  # a part of a text that goes on in the next batch
    size: int = 0  # towards BATCH_CHARS
    progress: float | None = None


def row_batches(corpus: Corpus) -> Iterator[RowBatch]:
    batch = RowBatch()
    for name, documents in corpus.parts():
        is_first = True
        for row, document, is_whole in _numbered(documents):
            is_chat = type(document) is ChatDocument
            is_full = batch.size >= BATCH_CHARS or len(batch.rows) >= (_MOST_CHATS if is_chat else _MOST_TEXTS)
            if is_full or batch.unfinished or is_chat != batch.are_chats:
                if batch.rows or batch.unfinished:
                    batch.progress = corpus.progress()
                    yield batch
                batch = RowBatch(is_chat)
            if is_first:
                batch.file_starts[len(batch.rows)], is_first = name, False
            batch.size += len(document) * (1 if document.isascii() else 2) + 8
            if is_whole:
                batch.documents.append(str(document))
                batch.rows.append(row)
                corpus.reading.documents += 1
            else:
                batch.unfinished = document
    if batch.rows:
        batch.progress = 1.0
        yield batch


def _numbered(documents: Iterator[str]) -> Iterator[tuple[int, str, bool]]:
    """Each that is not empty, after its row. A very long text comes in parts, of which only the last is `True`."""
    row, held = 0, ""
    for document in documents:
        kind = type(document)
        if held or (len(document) > BATCH_CHARS and kind is not ChatDocument):
            document, held = held + document, ""
            starts = range(0, len(document), BATCH_CHARS)
            for start in starts[:-1]:
                yield row + (kind is not SameRow), document[start : start + BATCH_CHARS], False
            document = document[starts[-1] :]
        if kind is Unfinished:
            held = document
            continue
        row += kind is not SameRow
        if document:
            yield row, document, True


def document_at(corpus: Corpus, row: int) -> str:
    """The first of that row. Of a text that is too long to show, only enough to tell that."""
    for batch in corpus.read(partial(_only_row, row=row)):
        return ChatDocument(batch.documents[0]) if batch.are_chats else batch.documents[0]
    raise ExplorerError(f"It has nothing in row {row:,}.", "Rows count from 1.", corpus.name)


def _only_row(corpus: Corpus, row: int) -> Iterator[RowBatch]:
    parts: list[str] = []
    for number, document, is_whole in _numbered(corpus.documents()):
        if number == row and sum(map(len, parts)) <= limits.TEXT_CHARS:
            parts.append(document)
        if number > row:
            return
        if is_whole and number == row:
            yield RowBatch(type(document) is ChatDocument, ["".join(parts)], [row])
            return
