"""The Tokenizer that users hold. It is only a handle: the library itself runs in worker processes."""

import hashlib
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer import limits
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer import jobs
from explorer.tokenizer.outline import Outline
from explorer.tokenizer.outlining import outline
from explorer.workers.pool import TYPING, Pool, Seat, callers_pool, note_holder
from explorer.workers.worker import Budget, OverBudgetError

# A typing job that is longer or slower than this would hold up other people's keys.
_TYPING_CHARS = 20_000
_TYPING_SECONDS = 1.0


@dataclass(frozen=True)
class Tokenizer(Displayable):
    """A loaded tokenizer. `explorer.load` makes one."""

    view = "explorer.views.summary:summary_html"

    name: str
    key: str = field(repr=False)  # a digest of `data`
    data: bytes = field(repr=False, compare=False)  # the file, as it was given
    outline: Outline = field(repr=False, compare=False)
    path: Path | None = field(default=None, repr=False, compare=False)  # the user's file, which no output may replace

    def __post_init__(self) -> None:
        note_holder(self.outline, self.key)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process must hear of its holder too."""
        return Tokenizer, (self.name, self.key, self.data, self.outline, self.path)

    @classmethod
    def from_bytes(cls, data: bytes, name: str, path: Path | None = None) -> Tokenizer:
        if len(data) > limits.FILE_BYTES:
            limit = limits.FILE_BYTES // limits.MB
            raise ExplorerError(f"{name}: This file is over the limit of {limit} MB. Is it a model's weights?")
        key = hashlib.sha256(data).hexdigest()

        def job(seat: Seat) -> Outline:
            _ensure_loaded(seat, key, data)
            found: Outline = seat.worker.call(Budget.for_input(len(data)), jobs.call, key, outline)
            return found

        try:
            return cls(name, key, data, callers_pool().run(key, job), path)
        except OverBudgetError as error:
            raise ExplorerError(f"{name}: Loading this file {error}. Export the tokenizer again.") from None
        except ExplorerError as error:
            raise ExplorerError(f"{name}: {error}") from None

    def renamed(self, name: str) -> Tokenizer:
        return replace(self, name=name)

    def run[T](self, function: Callable[..., T], *args: Any, chars: int = 0, typing: bool = False) -> T:
        """`function(engine, *args)`, in a worker. `chars` is how much text it handles, which sets its budget."""
        job = partial(self._run_in, Budget.for_input(len(self.data), chars), function, args)
        try:
            return self._as_key_press(job) if typing and chars <= _TYPING_CHARS else job(callers_pool())
        except OverBudgetError as error:
            raise ExplorerError(
                f"{self.name} {error} and was stopped. The likely cause is {self.outline.suspect}. "
                "Try a shorter text, or mend the file."
            ) from None

    def _run_in[T](self, budget: Budget, function: Callable[..., T], args: tuple[Any, ...], pool: Pool) -> T:
        def job(seat: Seat) -> T:
            _ensure_loaded(seat, self.key, self.data)
            started = time.monotonic()
            result: T = seat.worker.call(budget, jobs.call, self.key, function, *args)
            if pool is TYPING and time.monotonic() - started > _TYPING_SECONDS:
                seat.loaded.discard(self.key)
            return result

        return pool.run(self.key, job)

    def _as_key_press[T](self, job: Callable[[Pool], T]) -> T:
        """A tokenizer gets a place among the typing workers only once it has answered quickly somewhere else."""
        if TYPING.holds(self.key):
            return job(TYPING)
        started = time.monotonic()
        result = job(callers_pool())
        if time.monotonic() - started < _TYPING_SECONDS and not TYPING.is_busy_with(self.key):
            threading.Thread(target=self.prepare_for_typing, daemon=True).start()
        return result

    def prepare_for_typing(self) -> None:
        # Typing goes on in the other workers. At exit, Python refuses new threads with a RuntimeError.
        with suppress(ExplorerError, RuntimeError):
            TYPING.run(self.key, lambda seat: _ensure_loaded(seat, self.key, self.data))


def _ensure_loaded(seat: Seat, key: str, data: bytes) -> None:
    if key not in seat.loaded:
        seat.worker.call(Budget.for_input(len(data)), jobs.load, key, data)
        seat.loaded.add(key)
