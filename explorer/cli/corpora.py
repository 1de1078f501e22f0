"""What the commands that read a corpus share: its progress, and the question of its column."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import click

from explorer.analysis.corpus.measuring import Progress
from explorer.corpus.columns import column_list
from explorer.corpus.errors import UnclearColumnError
from explorer.errors import ExplorerError
from explorer.terminal import harmless


@contextmanager
def column_hint() -> Iterator[None]:
    try:
        yield
    except UnclearColumnError as error:
        remedy = f"Give --column one of: {column_list(error.candidates)}."
        raise ExplorerError(error.cause, remedy, error.subject) from None


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar in a terminal. Elsewhere, a line for each corpus and each further tenth of a slow one."""
    if not sys.stderr.isatty():
        yield _ProgressLines()
        return
    from rich import console, markup, progress  # a pipe does without it

    with progress.Progress(console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1)
        yield lambda name, share: bar.update(task, description=markup.escape(harmless(name)), completed=share)


class _ProgressLines:
    def __init__(self) -> None:
        self._last = ("", 0, 0.0)

    def __call__(self, name: str, share: float | None) -> None:
        last_name, tenths, since = self._last
        now = (name, int(10 * (share or 0)), time.monotonic())
        if name != last_name or (now[1] > tenths and now[2] - since > 1):
            click.echo(f"Measuring {harmless(name)}" + (f": {share:.0%}" if share else ""), err=True)
            self._last = now
