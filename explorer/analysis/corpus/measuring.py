"""`explorer.measure`: several tokenizers on one or more corpora."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from explorer.analysis.corpus.counting import RunningCount, Splitter
from explorer.analysis.corpus.documents import Documents
from explorer.analysis.corpus.measurement import Measurement, Result
from explorer.analysis.corpus.metrics import figures
from explorer.corpus.batches import Batch
from explorer.corpus.corpus import Corpus
from explorer.corpus.errors import NoTextError
from explorer.corpus.options import ReadOptions
from explorer.corpus.sources import corpora
from explorer.errors import ExplorerError, about
from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import Source, load_all

# Called with the corpus being measured, and the share of it that is done, or None if its size is unknown.
Progress = Callable[[str, float | None], object]


def measure(
    tokenizers: Iterable[Source],
    corpus: object,
    *,
    column: str | None = None,
    whole_files: bool = False,
    by_file: bool | None = None,
    progress: Progress | None = None,
) -> Measurement:
    """Count each tokenizer's tokens and losses on a corpus, which streams through in bounded memory.

    `corpus` is a path, a pattern or a list of these; a bundled sample's name; a table; an iterable of documents or
    records; or {name: any of these}. `column` says where a table has its text. A text file has one document a line,
    unless `whole_files` is set. `by_file` says whether each file is a corpus of its own; by default it is, unless
    the files form a tree or are many. An exception that `progress` raises cancels the work.
    """
    loaded = load_all(tokenizers)
    if not loaded:
        raise ExplorerError("Give at least one tokenizer to measure.")
    results: list[Result] = []
    for each in corpora(corpus, ReadOptions(column, whole_files, by_file)):
        with about(each.name):
            results += _measure_one(loaded, each, progress or (lambda *_: None))
    return Measurement(tuple(results))


def _measure_one(tokenizers: list[Tokenizer], corpus: Corpus, progress: Progress) -> Iterator[Result]:
    counts = [RunningCount(tokenizer) for tokenizer in tokenizers]
    splitters = {tokenizer.outline.cuts: Splitter(tokenizer) for tokenizer in tokenizers}
    documents, done = Documents(len(tokenizers)), 0.0
    progress(corpus.name, done)
    for batch in corpus.batches():
        for share in _count(batch, splitters, counts):
            progress(corpus.name, None if batch.progress is None else done + share * (batch.progress - done))
        documents.add(batch, [count.document_tokens for count in counts])
        done = batch.progress or 0.0
    if not corpus.reading.documents:
        raise NoTextError()

    size = next(iter(splitters.values())).size
    rows = [figures(corpus, size, count) for count in counts]
    fewest = min((row["tokens"] for row in rows if row["keeps_text"]), default=None)
    for index, (count, row) in enumerate(zip(counts, rows, strict=True)):
        row["best"] = row["keeps_text"] and row["tokens"] == fewest
        by_use = np.argsort(-count.uses, kind="stable")
        longer_than = {
            tokenizers[b].name: [(each, each.tokens[a], each.tokens[b]) for each in kept]
            for (a, b), kept in documents.longer.items()
            if a == index
        }
        name, ids, uses, lengths = count.tokenizer.name, count.ids[by_use], count.uses[by_use], documents.lengths[index]
        yield Result(corpus.name, name, row, ids, uses, lengths, count.worst_words, longer_than, corpus.reading)


def _count(batch: Batch, splitters: dict[Cuts, Splitter], counts: list[RunningCount]) -> Iterator[float]:
    """Add a batch to each count, yielding the share that is done."""
    splits = {cuts: splitter.split(batch) for cuts, splitter in splitters.items()}
    for index, count in enumerate(counts):
        for share in count.add(*splits[count.tokenizer.outline.cuts]):
            yield (index + share) / len(counts)
