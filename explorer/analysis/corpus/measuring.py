"""`explorer.measure`: several tokenizers on one or more corpora."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from explorer.analysis.corpus.counting import RunningCount
from explorer.analysis.corpus.documents import Documents
from explorer.analysis.corpus.measurement import Measurement, Result
from explorer.analysis.corpus.metrics import figures
from explorer.analysis.corpus.stretches import is_stretch_full, share_between
from explorer.corpus.batches import Batch
from explorer.corpus.corpus import Corpus
from explorer.corpus.errors import NoTextError
from explorer.corpus.options import ReadOptions
from explorer.corpus.sources import corpora
from explorer.errors import ExplorerError, about
from explorer.tokenizer.boundaries.splitting import Splitter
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
    documents = Documents(len(tokenizers))
    for share in _read(corpus, counts, documents):
        progress(corpus.name, share)
    if not corpus.reading.documents:
        raise NoTextError()

    rows = [figures(corpus, count) for count in counts]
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


def _read(corpus: Corpus, counts: list[RunningCount], documents: Documents) -> Iterator[float | None]:
    """Add the corpus to the counts and documents, yielding the share that is done."""
    tokenizers = [count.tokenizer for count in counts]
    splitters = {each.outline.cuts: Splitter(each.outline.cuts, each.name) for each in tokenizers}
    stretch: list[Batch] = []
    yield (done := 0.0)
    for batch in corpus.batches():
        # Its text is kept only to show where tokenizers differ.
        stretch.append(batch if len(counts) > 1 else batch._replace(data=b""))
        for splitter in splitters.values():
            splitter.add(batch.data, batch.ends)
        if not (batch.is_last or is_stretch_full(splitters.values())):
            yield share_between(done, batch.progress, 0)
            continue
        texts = {cuts: splitter.take() for cuts, splitter in splitters.items()}
        for index, count in enumerate(counts):
            for share in count.add(texts[count.tokenizer.outline.cuts]):
                yield share_between(done, batch.progress, (index + share) / len(counts))
        documents.add(stretch, [count.document_tokens for count in counts])
        stretch, texts, done = [], {}, batch.progress or 0.0
