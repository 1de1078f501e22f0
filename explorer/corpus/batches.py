"""Documents packed end to end into batches of bounded size, so that a corpus of any length can stream through."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.arrays import Bools, Ints
from explorer.tokenizer.pieces import utf8

# Each is about a second of a worker's time.
BATCH_BYTES = 3_000_000
_MOST_CHATS, _MOST_TEXTS = 4_000, 200_000


class Unfinished(str):
    """A part of a document that goes on in the next string."""


class SameRow(str):
    """A further document from the row that gave the last one."""


class ChatDocument(str):
    """A whole conversation, as JSON."""


class _NoText(str):
    """Stands for a row with no text, so that the rows after it keep their numbers."""


NO_TEXT = _NoText()


class Batch(NamedTuple):
    """Texts or conversations. The first text may have begun in an earlier batch, and the last may go on in the next."""

    data: bytes  # UTF-8
    ends: Ints  # of each document that ends here; an empty one repeats the end before it
    filled: Bools  # for each of those, whether it has any text
    rows: Ints  # for each of those, the number of its line or record in its file, from 1
    file_starts: dict[int, str]  # by the index of a file's first document that is not empty
    are_chats: bool
    progress: float | None  # the share of the corpus read so far, if its size is known
    is_last: bool = False

    @property
    def size(self) -> int:
        return len(self.data) + self.ends.nbytes

    def texts(self) -> list[str]:
        """One for each of the `ends`, and then the unfinished rest."""
        spans = pairwise([0, *self.ends.tolist(), len(self.data)])
        return [self.data[start:end].decode(errors="surrogatepass") for start, end in spans]


@dataclass
class _Filling:
    are_chats: bool = False
    continues: bool = False  # whether the last batch stopped part way through a document
    parts: list[bytes] = field(default_factory=list)
    length: int = 0
    ends: list[int] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    file_starts: dict[int, str] = field(default_factory=dict)

    def packed(self, progress: float | None) -> Batch:
        ends, rows = np.array(self.ends, np.int64), np.array(self.rows, np.int64)
        filled = np.diff(ends, prepend=-1 if self.continues else 0) > 0
        return Batch(b"".join(self.parts), ends, filled, rows, self.file_starts, self.are_chats, progress)

    def following(self, are_chats: bool) -> _Filling:
        return _Filling(are_chats, self.length > self.ends[-1] if self.ends else self.continues or self.length > 0)


def batches(files: Iterable[tuple[str, Iterator[str]]], progress: Callable[[], float | None]) -> Iterator[Batch]:
    """`files` has each file's name and documents."""
    batch = _Filling()
    for name, documents in files:
        row, is_first = 0, True
        for document in _in_parts(documents):
            kind = type(document)
            is_chat = kind is ChatDocument if document else batch.are_chats
            is_full = batch.length >= BATCH_BYTES or len(batch.ends) >= (_MOST_CHATS if is_chat else _MOST_TEXTS)
            if is_full or is_chat != batch.are_chats:
                if batch.parts:
                    yield batch.packed(progress())
                batch = batch.following(is_chat)
            if is_first and document:
                batch.file_starts[len(batch.ends)], is_first = name, False
            # A lone surrogate in a conversation is that row's problem, and does not stop the others.
            batch.parts.append(data := document.encode(errors="surrogatepass") if is_chat else utf8(document))
            batch.length += len(data)
            if kind is not Unfinished:
                row += kind is not SameRow
                batch.ends.append(batch.length)
                batch.rows.append(row)
    yield batch.packed(1.0)._replace(is_last=True)


def _in_parts(documents: Iterator[str]) -> Iterator[str]:
    """A text that is longer than a batch comes as several."""
    for document in documents:
        if len(document) <= BATCH_BYTES or type(document) is ChatDocument:
            yield document
            continue
        for start in range(0, len(document), BATCH_BYTES):
            yield Unfinished(document[start : start + BATCH_BYTES])
        yield type(document)("") if isinstance(document, Unfinished | SameRow) else ""
