"""Documents packed end to end into batches of bounded size, so that a corpus of any length can stream through."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Ints
from explorer.tokenizer.pieces import utf8

# The larger a batch, the more of its words repeat. This size takes a worker some 200 MB.
BATCH_CHARS = 6_000_000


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
    """The first document may have begun in an earlier batch, and the last may go on in the next."""

    data: bytes  # UTF-8
    ends: Ints  # in characters: where each document ends that ends here; an empty one repeats the end before it
    filled: NDArray[np.bool_]  # for each of those, whether it has any text
    progress: float | None  # the share of the corpus read so far, if its size is known

    @property
    def size(self) -> int:
        return len(self.data) + self.ends.nbytes


def batches(documents: Iterable[str], progress: Callable[[], float | None]) -> Iterator[Batch]:
    is_within_one = False  # whether the last batch stopped part way through a document
    for text, ends, is_last in _packed(documents):
        edges = np.array(ends, np.int64)
        filled = np.diff(edges, prepend=-1 if is_within_one else 0) > 0
        yield Batch(utf8(text), edges, filled, 1.0 if is_last else progress())
        is_within_one = len(text) > int(edges.max(initial=0))


def _packed(documents: Iterable[str]) -> Iterator[tuple[str, list[int], bool]]:
    parts: list[str] = []
    ends: list[int] = []
    length = 0
    for document in documents:
        start = 0
        while length + len(document) - start > BATCH_CHARS:
            end = start + BATCH_CHARS - length
            yield "".join([*parts, document[start:end]]), ends, False
            parts, ends, length, start = [], [], 0, end
        parts.append(document[start:])
        length += len(document) - start
        if type(document) is not Unfinished:
            ends.append(length)
            if len(ends) == BATCH_CHARS // 4:  # a run of empty documents takes memory too
                yield "".join(parts), ends, False
                parts, ends, length = [], [], 0
    yield "".join(parts), [*ends, length], True
