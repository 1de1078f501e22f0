"""Hand each job to a worker, by preference one that has the job's tokenizer loaded already."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from explorer.errors import ExplorerError
from explorer.faults import internal_error, log
from explorer.limits import MB
from explorer.workers.worker import Budget, OverBudgetError, Worker, WorkerLostError

T = TypeVar("T")

_PRELOADED = "explorer.tokenizer.jobs"
# The library never frees a dropped BPE model's cache, so a full worker is replaced rather than emptied.
_FULL_TOKENIZERS = 32
_FULL_MEMORY = 600 * MB
_WASTEFUL_MEMORY = 250 * MB  # for a worker whose tokenizers have mostly been let go
# Waiting this long for a busy worker is cheaper than loading the tokenizer into another.
_PATIENCE_SECONDS = 0.3
_WORKERS_PER_TOKENIZER = 2
_SMALL_JOB_CHARS = 50_000
# A large job keeps every core busy, so running two at once would only take workers from everyone else.
_large_job = threading.Lock()

# Each Tokenizer's key, under something that lives exactly as long as it does.
_holders: WeakKeyDictionary[object, str] = WeakKeyDictionary()
_holders_lock = threading.Lock()


def note_holder(holder: object, key: str) -> None:
    with _holders_lock:
        _holders[holder] = key


def _keys_in_use() -> set[str]:
    with _holders_lock:
        return set(_holders.values())


@dataclass(eq=False)
class Seat:
    worker: Worker
    loaded: set[str] = field(default_factory=set)
    busy_with: str | None = None
    since: float = field(default_factory=time.monotonic)  # when it last became busy or idle

    @property
    def full(self) -> bool:
        return len(self.loaded) >= _FULL_TOKENIZERS or self.worker.memory > _FULL_MEMORY

    def is_wasteful(self, in_use: set[str]) -> bool:
        unused = len(self.loaded - in_use)
        return unused > max(len(self.loaded) / 2, 3) and self.worker.memory > _WASTEFUL_MEMORY


class Pool:
    def __init__(self, size: int, niceness: int, spread: bool) -> None:
        """With `spread`, each tokenizer gets a worker of its own while there is room, so that loading stalls no one."""
        self._size, self._niceness, self._spread = size, niceness, spread
        self.forget_workers()
        atexit.register(self.stop_idle)

    def forget_workers(self) -> None:
        self._seats: list[Seat] = []
        self._changed = threading.Condition()

    def run(self, key: str, job: Callable[[Seat], T]) -> T:
        """`job` with a worker to itself. `key` names the tokenizer, or the kind of job if it needs none.

        If the worker is lost, another gets one more try. The input is to blame only if it crashes both.
        """
        losses: list[WorkerLostError] = []
        for _ in range(2):
            try:
                with self._seat_for(key, fresh=bool(losses)) as seat:
                    return job(seat)
            except WorkerLostError as error:
                log.warning("A worker process %s.\n%s", error, error.output)
                losses.append(error)
        if all(loss.crashed for loss in losses):
            raise OverBudgetError("crashed the process that ran it")
        loss = next(loss for loss in reversed(losses) if not loss.crashed)
        last_words = "".join(f" ({line[:200]})" for line in loss.output.strip().splitlines()[-1:])
        raise internal_error(f"A worker process {loss}{last_words}, and a second try failed too.", loss.output)

    @contextmanager
    def _seat_for(self, key: str, fresh: bool = False) -> Iterator[Seat]:
        with self._changed:
            while (seat := self._choose(key)) is None:
                self._changed.wait(_PATIENCE_SECONDS / 3)
            if fresh and seat.loaded:  # whatever took one worker may have taken the others too
                seat.worker.stop()
                seat.worker, seat.loaded = Worker(self._niceness, _PRELOADED), set()
            seat.busy_with, seat.since = key, time.monotonic()
        try:
            yield seat
        finally:
            with self._changed:
                seat.busy_with, seat.since = None, time.monotonic()
                self._changed.notify_all()

    def holds(self, key: str) -> bool:
        return any(key in seat.loaded and not seat.worker.has_ended for seat in self._seats)

    def is_busy_with(self, key: str) -> bool:
        return any(seat.busy_with == key for seat in self._seats)

    def start(self) -> None:
        """Have a worker get ready while the caller does something else."""
        with suppress(WorkerLostError), self._seat_for("start"):  # the first job will meet the fault, and report it
            pass

    def stop_idle(self) -> None:
        with self._changed:
            for seat in self._seats:
                if seat.busy_with is None:
                    seat.worker.stop()

    def _choose(self, key: str) -> Seat | None:
        now = time.monotonic()
        for seat in self._seats:
            if seat.busy_with is None and seat.worker.has_ended:
                seat.worker.stop()
        self._seats = [seat for seat in self._seats if not seat.worker.stopped]
        idle = sorted((seat for seat in self._seats if seat.busy_with is None), key=lambda seat: seat.since)
        if ready := [seat for seat in idle if key in seat.loaded]:
            return ready[-1]
        if self._worth_waiting(key, now):
            return None
        return self._seat_to_load_into(idle)

    def _seat_to_load_into(self, idle: list[Seat]) -> Seat | None:
        """`idle` has the longest idle first."""
        in_use = _keys_in_use()
        for seat in [seat for seat in idle if seat.is_wasteful(in_use)]:
            self._retire(seat, idle)
        has_room = len(self._seats) < self._size
        usable = [seat for seat in idle if not seat.full and not (self._spread and has_room and seat.loaded & in_use)]
        if usable:
            return usable[0]
        if not has_room:
            if not idle:
                return None
            self._retire(idle[0], idle)
        self._seats.append(Seat(Worker(self._niceness, _PRELOADED)))
        return self._seats[-1]

    def _retire(self, seat: Seat, idle: list[Seat]) -> None:
        seat.worker.stop()
        self._seats.remove(seat)
        idle.remove(seat)

    def _worth_waiting(self, key: str, now: float) -> bool:
        working = [seat for seat in self._seats if seat.busy_with == key]
        return (
            len(working) >= _WORKERS_PER_TOKENIZER
            or any(key not in seat.loaded for seat in working)  # it is being loaded right now
            or any(key in seat.loaded and now - seat.since < _PATIENCE_SECONDS for seat in self._seats)
        )


# Key presses have workers of their own, which uploads, corpora and health checks never hold up.
TYPING = Pool(size=6, niceness=0, spread=True)
BACKGROUND = Pool(size=3, niceness=10, spread=False)


def turn_for(chars: int) -> AbstractContextManager[object]:
    """Hold this around a job on so much text."""
    return _large_job if chars > _SMALL_JOB_CHARS else nullcontext()


def run_isolated(task: str, budget: Budget, function: Callable[..., T], *args: Any) -> T:
    """`function(*args)` in a worker, for risky work that needs no tokenizer. `task` names it, as in "Training"."""

    def job(seat: Seat) -> T:
        seat.loaded.add(task)
        return seat.worker.call(budget, function, *args)

    try:
        return BACKGROUND.run(task, job)
    except OverBudgetError as error:
        raise ExplorerError(f"{task} {error} and was stopped. Try a smaller or simpler input.") from None


def _after_fork() -> None:
    """The workers stay the parent's, and so do the threads that held these locks."""
    global _holders_lock, _large_job
    _holders_lock, _large_job = threading.Lock(), threading.Lock()
    TYPING.forget_workers()
    BACKGROUND.forget_workers()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
