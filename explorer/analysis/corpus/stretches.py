"""Batches gathered into long stretches. The longer a stretch is, the more of its words repeat."""

from collections.abc import Collection, Iterator

from explorer.arrays import Ints
from explorer.limits import MB
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.splitting import Splitter, SplitText
from explorer.workers.callers import current_caller

# In memory, of which the text is about a third. A server may be at work for many visitors.
STRETCH_BYTES = 106 * MB
_VISITORS_SHARE = 0.25
JOB_BYTES = 4_000_000


def is_stretch_full(splitters: Collection[Splitter]) -> bool:
    share = 1 if current_caller().name is None else _VISITORS_SHARE
    return sum(splitter.waiting_bytes for splitter in splitters) >= share * STRETCH_BYTES


def jobs_of(text: SplitText) -> Iterator[tuple[Chunks, Ints, float]]:
    """Some of the chunks, how often each occurs, and the share that is done after them.

    Jobs are short, so that progress shows, cancelling is prompt and other visitors get their turn.
    """
    for chunks, place in text.chunks.groups(JOB_BYTES):
        yield chunks, text.repeats[place], int(text.chunks.byte_edges[place.stop]) / len(text.chunks.data)


def share_between(start: float, end: float | None, share: float) -> float | None:
    """Progress through a corpus, part way through a stretch of it. None if the corpus's size is unknown."""
    return None if end is None else start + share * (end - start)
