"""`explorer.count`: one tokenizer on a dataset."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from explorer.analysis.chat.formats import TemplateChoice, chat_format
from explorer.analysis.chat.result import Tools, tool_schemas
from explorer.analysis.chat.template_findings import examine
from explorer.analysis.chat.worker.batches import RenderedBatch
from explorer.analysis.corpus.measuring import Progress
from explorer.analysis.dataset.counters import ChatCounter, TextCounter
from explorer.analysis.dataset.ledger import Ledger
from explorer.analysis.dataset.lengths import checked_length
from explorer.analysis.dataset.result import Count
from explorer.corpus.conversations import VARIABLES_KEY, Schemas, read_conversation, to_json
from explorer.corpus.corpus import Corpus, Files
from explorer.corpus.errors import NoTextError
from explorer.corpus.options import ReadOptions
from explorer.corpus.reading import CONVERSATION, Reading
from explorer.corpus.rows import RowBatch, row_batches
from explorer.corpus.sources import corpora
from explorer.errors import ExplorerError, about
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import Source, load


def count(
    tokenizer: Source,
    corpus: object,
    column: str | None = None,
    max_length: int | None = None,
    add_special_tokens: bool = True,
    *,
    template: TemplateChoice = None,
    tools: Tools | None = None,
    whole_files: bool | None = None,
    progress: Progress | None = None,
    **variables: object,
) -> Count:
    """Count the tokens of each row of a corpus, which streams through, and find the rows that would go wrong.

    `corpus` and `column` are as in `measure`. Conversations go through the chat template, with `template`, `tools`
    and `variables` as in `chat`. Only texts get the post-processor's tokens, and only with `add_special_tokens`.
    `max_length` is the model's context length by default. A text file has one document a line, and a source file is
    one document, unless `whole_files` says otherwise. An exception that `progress` raises cancels the work.
    """
    loaded, ledger, reading = load(tokenizer), Ledger(), Reading()
    max_length = None if max_length is None else checked_length(max_length)
    settings = {"prompt": "", "tools": tool_schemas(tools), VARIABLES_KEY: variables}
    _, schemas, variables, _ = read_conversation(to_json(settings))
    counters = _Counters(loaded, add_special_tokens, template, schemas, variables)

    found = corpora(corpus, ReadOptions(column, whole_files, by_file=False, wants_chats=True))
    for each in found:
        reading.skipped_files |= each.reading.skipped_files
        each.reading = reading
        prefix = f"{each.name}/" if len(found) > 1 and isinstance(each, Files) else ""
        with about(each.name):
            for share in _one_behind(counters.steps(each, prefix, ledger)):
                if progress:
                    progress(each.name, share)
        reading = each.reading
    if not ledger.size:
        with about(found[0].name):
            raise NoTextError()
    if CONVERSATION in reading.units:
        format = counters.chats.format
        findings = examine(format, variables, schemas is not None).findings
        return Count.of(format.tokenizer, ledger, reading, max_length, findings, format.caveat)
    if variables:
        raise ExplorerError(f"There is no option {next(iter(variables))!r}, and no conversation that it could be for.")
    return Count.of(loaded, ledger, reading, max_length)


class _Step(NamedTuple):
    work: Callable[[], object]
    progress: float | None  # once it is done


@dataclass
class _Counters:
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

    def steps(self, corpus: Corpus, prefix: str, ledger: Ledger) -> Iterator[_Step]:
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
                yield _Step(partial(add, batch, part, index == 0), batch.progress)


def _one_behind(steps: Iterator[_Step]) -> Iterator[float | None]:
    """Run each step in a thread while the next is made, and yield the progress."""
    yield 0.0
    with ThreadPoolExecutor(1) as thread:
        running, progress = None, None
        for step in steps:
            if running:
                running.result()
                yield progress
            running, progress = thread.submit(copy_context().run, step.work), step.progress
        if running:
            running.result()
    yield 1.0
