"""Batch by batch, from texts or from conversations to the ledger."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from explorer.analysis.chat.formats import ChatFormat, TemplateChoice, chat_format
from explorer.analysis.chat.template_findings import bos_ids, leading_ids
from explorer.analysis.chat.worker.batches import RenderedBatch, render_batch
from explorer.analysis.corpus.stretches import is_stretch_full, jobs_of, share_between
from explorer.analysis.dataset.counts import TokenCounts
from explorer.analysis.dataset.ledger import UNKNOWN, Ledger
from explorer.analysis.dataset.worker.chat_counts import count_chats
from explorer.analysis.dataset.worker.chunk_counts import count_texts, is_quick_on_documents
from explorer.analysis.segmentation.result import segment
from explorer.arrays import Bools, Ints, edges_of
from explorer.corpus.batches import Batch
from explorer.corpus.conversations import Schemas
from explorer.corpus.corpus import Corpus
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.splitting import Splitter, SplitText
from explorer.tokenizer.handle import Tokenizer


class CountingStep(NamedTuple):
    work: Callable[[], object] | None  # None while there is only reading to do
    progress: float | None  # once it is done


class TextCounter:
    def __init__(self, tokenizer: Tokenizer, add_special_tokens: bool) -> None:
        self._tokenizer = tokenizer
        slots = segment(tokenizer, "", add_special_tokens).template
        self._frame = np.array([slot.id for slot in slots if slot.sequence is None], np.int64)
        self._copies = sum(slot.sequence == 0 for slot in slots)  # of the text, which is 1 in all but broken files
        self._added_first = leading_ids(tokenizer)[:1] if add_special_tokens else []
        self._unfinished_tokens = 0

    def steps(self, batches: Iterator[Batch], ledger: Ledger, done: float) -> Iterator[CountingStep]:
        """`done` is the progress before the first batch."""
        tokenizer, first = self._tokenizer, next(batches)
        by_word = not tokenizer.run(is_quick_on_documents, len(first.data), chars=len(first.data))
        splitter = Splitter(tokenizer.outline.cuts, tokenizer.name, by_word)
        for batch in chain([first], batches):
            splitter.add(batch.data, batch.ends[batch.filled])
            if by_word and not is_stretch_full([splitter]):
                yield CountingStep(None, share_between(done, batch.progress, 0))
                continue
            yield from self._stretch_steps(splitter.take(), ledger, partial(share_between, done, batch.progress))
            done = batch.progress or 0.0
        yield from self._stretch_steps(splitter.take(), ledger, partial(share_between, done, batch.progress))

    def _stretch_steps(
        self, text: SplitText, ledger: Ledger, progress_at: Callable[[float], float | None]
    ) -> Iterator[CountingStep]:
        parts: list[TokenCounts] = []

        def count(chunks: Chunks | None, repeats: Ints, is_last: bool) -> None:
            if chunks:
                parts.append(self._tokenizer.run(count_texts, chunks, repeats, chars=len(chunks.data)))
            if is_last:
                self._add(TokenCounts.join(parts).by_document(text), ledger)

        for chunks, repeats, share in jobs_of(text):
            yield CountingStep(partial(count, chunks, repeats, share == 1), progress_at(share))
        if not text.chunks:  # a document may end all the same
            yield CountingStep(partial(count, None, text.repeats, True), progress_at(1))

    def _add(self, counted: TokenCounts, ledger: Ledger) -> None:
        tokens, (first, second) = counted.tokens, counted.leading_ids.T
        is_doubled = np.isin(first, self._added_first) | _repeats_bos(self._tokenizer, first, second)
        is_doubled[0] &= not self._unfinished_tokens
        ledger.note(
            "double-bos", np.flatnonzero(is_doubled), "With what the post-processor adds, it begins with BOS twice."
        )
        tokens[0] += self._unfinished_tokens
        self._unfinished_tokens = int(tokens[-1])
        ledger.add_uses(self._frame, np.full(len(self._frame), len(tokens) - 1))
        counted = counted._replace(uses=self._copies * counted.uses)
        ledger.add(counted, {"tokens": self._copies * tokens[:-1] + len(self._frame)})


class ChatCounter:
    def __init__(self, format: ChatFormat, tools: Schemas | None, variables: dict[str, object]) -> None:
        self.format, self.tools, self.variables = format, tools, variables

    def steps(self, batches: Iterator[Batch], ledger: Ledger) -> Iterator[CountingStep]:
        for batch in batches:
            documents = list(filter(None, batch.texts()))
            while documents:
                job = documents, self.tools, self.variables
                part = self.format.run(render_batch, *job, chars=batch.size, rows=len(documents))
                documents = documents[len(part.lengths) :]
                yield CountingStep(partial(self._add, part, ledger), batch.progress)

    def _add(self, part: RenderedBatch, ledger: Ledger) -> None:
        tokenizer, setup = self.format.tokenizer, self.format.setup
        job = tokenizer.name, part.text, edges_of(part.lengths)[1:], part.spans, setup.source + setup.source_with_tools
        counted, columns = tokenizer.run(count_chats, *job, chars=len(part.text))
        columns = {name: values[:-1] for name, values in columns.items()}
        for code, flagged in part.problems.items():
            ledger.note(code, np.array(flagged.indices), flagged.first)
        is_doubled = _repeats_bos(tokenizer, *counted.leading_ids.T)
        ledger.note("double-bos", np.flatnonzero(is_doubled), "Its text begins with BOS twice.")
        is_untrained = part.has_mask & (columns["trained_tokens"] == 0)
        ledger.note("nothing-trained", np.flatnonzero(is_untrained), "None of its tokens is trained on.")
        ledger.reject(part.rejections)
        columns["tokens"][list(part.rejections)] = UNKNOWN
        columns["template_tokens"][~part.is_traced] = UNKNOWN
        for name in ("trained_tokens", "first_trained", "last_trained"):
            columns[name][~part.has_mask] = UNKNOWN
        ledger.add(counted, columns)


def _repeats_bos(tokenizer: Tokenizer, first: Ints, second: Ints) -> Bools:
    repeats: Bools = np.isin(first, bos_ids(tokenizer)) & (first == second)
    return repeats


@dataclass
class Counters:
    """Each is made when it is first needed: texts need no template, and conversations no post-processor."""

    tokenizer: Tokenizer
    add_special_tokens: bool
    template: TemplateChoice
    tools: Schemas | None
    variables: dict[str, object]

    @cached_property
    def texts(self) -> TextCounter:
        return TextCounter(self.tokenizer, self.add_special_tokens)

    @cached_property
    def chats(self) -> ChatCounter:
        return ChatCounter(chat_format(self.tokenizer, self.template), self.tools, self.variables)

    def steps(self, corpus: Corpus, prefix: str, ledger: Ledger) -> Iterator[CountingStep]:
        """It reads, cuts and renders as it is iterated, and leaves the encoding to the steps."""
        done = 0.0

        def entered() -> Iterator[Batch]:
            for batch in corpus.batches():
                ledger.begin(batch, prefix)
                yield batch

        for are_chats, batches in groupby(entered(), lambda batch: batch.are_chats):
            for step in self.chats.steps(batches, ledger) if are_chats else self.texts.steps(batches, ledger, done):
                done = step.progress or 0.0
                yield step
