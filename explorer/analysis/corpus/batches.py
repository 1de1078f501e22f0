"""Documents packed end to end into batches of bounded size, so that a corpus of any length can stream through."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Ints

# The larger a batch, the more of its words repeat. This size takes a worker some 200 MB.
BATCH_CHARS = 6_000_000


class Unfinished(str):
    """A part of a document that goes on in the next string."""


class Batch(NamedTuple):
    """The first document may have begun in an earlier batch, and the last may go on in the next."""

    data: bytes  # UTF-8
    chars: int
    ends: Ints  # in characters: where each document ends that ends here; an empty one repeats the end before it
    progress: float | None  # the share of the corpus read so far, if its size is known


def batches(documents: Iterable[str], progress: Callable[[], float | None]) -> Iterator[Batch]:
    parts: list[str] = []
    ends: list[int] = []
    length = 0
    for document in documents:
        if not isinstance(document, str):
            raise ExplorerError(f"Each document must be a str, not {type(document).__name__}.")
        start = 0
        while length + len(document) - start > BATCH_CHARS:
            end = start + BATCH_CHARS - length
            yield _batch([*parts, document[start:end]], ends, progress())
            parts, ends, length, start = [], [], 0, end
        parts.append(document[start:])
        length += len(document) - start
        if type(document) is not Unfinished:
            ends.append(length)
            if len(ends) == BATCH_CHARS // 4:  # a run of empty documents takes memory too
                yield _batch(parts, ends, progress())
                parts, ends, length = [], [], 0
    yield _batch(parts, [*ends, length], 1.0)


def _batch(parts: list[str], ends: list[int], progress: float | None) -> Batch:
    text = "".join(parts)
    try:
        return Batch(text.encode(), len(text), np.array(ends, np.int64), progress)
    except UnicodeEncodeError as error:
        raise ExplorerError(
            f"It holds a lone surrogate (U+{ord(text[error.start]):04X}), which no tokenizer accepts. "
            "The text was probably read with the wrong encoding."
        ) from None
