"""The Tokenizer that users hold. It is only a handle: the library itself runs in worker processes."""

import hashlib
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from explorer import limits
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer import jobs
from explorer.tokenizer.outline import Outline
from explorer.tokenizer.outlining import outline
from explorer.tokenizer.pool import BACKGROUND, TYPING, Seat
from explorer.tokenizer.worker import Budget, OverBudgetError

T = TypeVar("T")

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
    _slow: list[bool] = field(default_factory=list, repr=False, compare=False)

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Tokenizer":
        if len(data) > limits.FILE_BYTES:
            raise ExplorerError(f"{name}: {too_large()}")
        key = hashlib.sha256(data).hexdigest()
        try:
            with BACKGROUND.seat_for(key) as seat:
                _ensure_loaded(seat, key, data)
                return cls(name, key, data, seat.worker.call(Budget.for_input(len(data)), jobs.call, key, outline))
        except OverBudgetError as error:
            raise ExplorerError(f"{name}: Loading this file {error}. Export the tokenizer again.") from None
        except ExplorerError as error:
            raise ExplorerError(f"{name}: {error}") from None

    def renamed(self, name: str) -> "Tokenizer":
        return replace(self, name=name)

    def run(self, function: Callable[..., T], *args: Any, chars: int = 0, typing: bool = False) -> T:
        """`function(engine, *args)`, in a worker. `chars` is how much text it handles, which sets its budget."""
        typing = typing and chars <= _TYPING_CHARS and not self._slow
        try:
            with (TYPING if typing else BACKGROUND).seat_for(self.key) as seat:
                _ensure_loaded(seat, self.key, self.data)
                started = time.monotonic()
                try:
                    return seat.worker.call(
                        Budget.for_input(len(self.data), chars), jobs.call, self.key, function, *args
                    )
                finally:
                    if typing and time.monotonic() - started > _TYPING_SECONDS:
                        self._slow.append(True)
        except OverBudgetError as error:
            raise ExplorerError(
                f"{self.name} {error} and was stopped. The likely cause is {self.outline.suspect}. "
                "Try a shorter text, or mend the file."
            ) from None
        except ExplorerError as error:
            raise ExplorerError(str(error)) from None  # drops the worker's traceback


def too_large() -> str:
    return f"This file is over {limits.FILE_BYTES // limits.MB} MB, more than any tokenizer. Is it a model's weights?"


def _ensure_loaded(seat: Seat, key: str, data: bytes) -> None:
    if key not in seat.loaded:
        seat.worker.call(Budget.for_input(len(data)), jobs.load, key, data)
        seat.loaded.add(key)


def run_isolated(task: str, budget: Budget, function: Callable[..., T], *args: Any) -> T:
    """`function(*args)` in a worker, for risky work that needs no tokenizer. `task` names it, as in "Training"."""
    try:
        with BACKGROUND.seat_for(task) as seat:
            seat.loaded.add(task)
            return seat.worker.call(budget, function, *args)
    except OverBudgetError as error:
        raise ExplorerError(f"{task} {error} and was stopped. Try a smaller or simpler input.") from None
    except ExplorerError as error:
        raise ExplorerError(str(error)) from None
