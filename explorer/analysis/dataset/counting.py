"""`explorer.count`: one tokenizer on a dataset."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

from explorer.analysis.chat.formats import TemplateChoice
from explorer.analysis.chat.result import Tools, tool_schemas
from explorer.analysis.chat.template_findings import examine
from explorer.analysis.corpus.measuring import Progress
from explorer.analysis.dataset.counters import Counters, CountingStep
from explorer.analysis.dataset.ledger import Ledger
from explorer.analysis.dataset.lengths import checked_length
from explorer.analysis.dataset.result import Count
from explorer.corpus.conversations import VARIABLES_KEY, read_conversation, to_json
from explorer.corpus.corpus import Files
from explorer.corpus.errors import NoTextError
from explorer.corpus.options import ReadOptions
from explorer.corpus.reading import CONVERSATION, Reading
from explorer.corpus.sources import corpora
from explorer.errors import ExplorerError, about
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
    settings = read_conversation(to_json({"prompt": "", "tools": tool_schemas(tools), VARIABLES_KEY: variables}))
    counters = Counters(load(tokenizer), add_special_tokens, template, settings.tools, settings.variables)
    max_length = None if max_length is None else checked_length(max_length)
    return count_with(counters, corpus, column, whole_files, max_length, progress)


def count_with(
    counters: Counters,
    corpus: object,
    column: str | None,
    whole_files: bool | None,
    max_length: int | None,
    progress: Progress | None,
) -> Count:
    ledger, reading, variables = Ledger(), Reading(), counters.variables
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
        findings = examine(format, variables, counters.tools is not None).findings
        return Count.of(format.tokenizer, ledger, reading, max_length, findings, format.caveat)
    if variables:
        raise ExplorerError(f"There is no option {next(iter(variables))!r}, and no conversation that it could be for.")
    return Count.of(counters.tokenizer, ledger, reading, max_length)


def _one_behind(steps: Iterator[CountingStep]) -> Iterator[float | None]:
    """Run each step in a thread while the next is made, and yield the progress."""
    yield 0.0
    with ThreadPoolExecutor(1) as thread:
        running, progress = None, None
        for step in steps:
            if step.work is None:
                yield progress if running and not running.done() else step.progress
                continue
            if running:
                running.result()
                yield progress
            running, progress = thread.submit(copy_context().run, step.work), step.progress
        if running:
            running.result()
    yield 1.0
