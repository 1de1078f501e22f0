"""Batch by batch, from texts or from conversations to the ledger."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from explorer.analysis.chat.formats import ChatFormat, TemplateChoice, chat_format
from explorer.analysis.chat.template_findings import bos_ids, leading_ids
from explorer.analysis.chat.worker.batches import RenderedBatch, render_batch
from explorer.analysis.dataset.ledger import UNKNOWN, Ledger
from explorer.analysis.dataset.worker.batch import count_chats, count_texts
from explorer.analysis.segmentation.result import segment
from explorer.arrays import Bools, Ints, edges_of
from explorer.corpus.conversations import Schemas
from explorer.corpus.corpus import Corpus
from explorer.corpus.rows import RowBatch, row_batches
from explorer.tokenizer.boundaries.chunks import Tail
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import utf8


class TextCounter:
    def __init__(self, tokenizer: Tokenizer, add_special_tokens: bool) -> None:
        self._tokenizer, self._tail = tokenizer, Tail()
        slots = segment(tokenizer, "", add_special_tokens).template
        self._frame = np.array([slot.id for slot in slots if slot.sequence is None], np.int64)
        self._copies = sum(slot.sequence == 0 for slot in slots)  # of the text, which is 1 in all but broken files
        self._added_first = leading_ids(tokenizer)[:1] if add_special_tokens else []
        self._unfinished_tokens = 0

    def add(self, batch: RowBatch, ledger: Ledger) -> None:
        tokenizer, text = self._tokenizer, "".join([*batch.documents, batch.unfinished])
        utf8(text)
        ends = edges_of(np.fromiter(map(len, batch.documents), np.int64))[1:]
        job = tokenizer.name, self._tail, text, ends
        counted = tokenizer.run(count_texts, *job, chars=len(self._tail.text) + len(text))
        tokens, first, second = (counted.columns[name] for name in ("tokens", "first_id", "second_id"))
        is_doubled = np.isin(first, self._added_first) | _repeats_bos(tokenizer, first, second)
        is_doubled[0] &= not self._unfinished_tokens
        ledger.note(
            "double-bos", np.flatnonzero(is_doubled), "With what the post-processor adds, it begins with BOS twice."
        )
        tokens[0] += self._unfinished_tokens
        self._tail, self._unfinished_tokens = counted.tail, int(tokens[-1])
        ledger.add_uses(self._frame, np.full(len(self._frame), len(ends)))
        counted = counted._replace(uses=self._copies * counted.uses)
        ledger.add(counted, {"tokens": self._copies * tokens[:-1] + len(self._frame)})


class ChatCounter:
    def __init__(self, format: ChatFormat, tools: Schemas | None, variables: dict[str, object]) -> None:
        self.format, self.tools, self.variables = format, tools, variables

    def rendered(self, batch: RowBatch) -> Iterator[RenderedBatch]:
        documents = batch.documents
        while documents:
            job = documents, self.tools, self.variables
            part = self.format.run(render_batch, *job, chars=batch.size, rows=len(documents))
            documents = documents[len(part.lengths) :]
            yield part

    def add(self, part: RenderedBatch, ledger: Ledger) -> None:
        tokenizer, setup = self.format.tokenizer, self.format.setup
        job = tokenizer.name, part.text, edges_of(part.lengths)[1:], part.spans, setup.source + setup.source_with_tools
        counted = tokenizer.run(count_chats, *job, chars=len(part.text))
        columns = {name: values[:-1] for name, values in counted.columns.items()}
        for code, flagged in part.problems.items():
            ledger.note(code, np.array(flagged.indices), flagged.first)
        is_doubled = _repeats_bos(tokenizer, columns.pop("first_id"), columns.pop("second_id"))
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


class CountingStep(NamedTuple):
    work: Callable[[], object]
    progress: float | None  # once it is done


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
        """It reads and renders as it is iterated, and leaves the encoding to the steps."""

        def add(batch: RowBatch, part: RenderedBatch | None, is_first: bool) -> None:
            if is_first:
                ledger.begin(batch, prefix)
            if part:
                self.chats.add(part, ledger)
            else:
                self.texts.add(batch, ledger)

        for batch in corpus.read(row_batches):
            for index, part in enumerate(self.chats.rendered(batch) if batch.are_chats else [None]):
                yield CountingStep(partial(add, batch, part, index == 0), batch.progress)
