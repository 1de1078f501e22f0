"""One row of a corpus, found again by its number."""

from collections.abc import Iterator
from functools import partial

from explorer import limits
from explorer.corpus.batches import Batch, ChatDocument, SameRow, Unfinished, batches
from explorer.corpus.corpus import Corpus
from explorer.errors import ExplorerError


def document_at(corpus: Corpus, row: int) -> str:
    """The first of that row. Of a text that is too long to show, only enough to tell that."""
    found = list(corpus.read(partial(_only_row, row=row)))
    if not (text := "".join(part for batch in found for part in batch.texts())):
        raise ExplorerError(f"It has nothing in row {row:,}.", "Rows count from 1.", corpus.name)
    return ChatDocument(text) if found[0].are_chats else text


def _only_row(corpus: Corpus, row: int) -> Iterator[Batch]:
    return batches([(corpus.name, _parts_of_row(corpus.documents(), row))], corpus.progress)


def _parts_of_row(documents: Iterator[str], row: int) -> Iterator[str]:
    finished, length = 0, 0
    for part in documents:
        if finished + 1 == row and type(part) is not SameRow:
            yield part
            length += len(part)
        finished += not isinstance(part, Unfinished | SameRow)
        if finished >= row or length > limits.TEXT_CHARS:
            return
