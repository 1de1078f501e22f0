"""Hand each job to a worker, by preference one that has its tokenizer loaded already. Callers take turns."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from explorer.errors import ExplorerError
from explorer.faults import internal_error, log
from explorer.limits import MB
from explorer.workers.callers import Caller, current_caller
from explorer.workers.worker import Budget, OverBudgetError, Worker, WorkerLostError

_PRELOADED = "explorer.tokenizer.jobs"
# The library never frees a dropped BPE model's cache, so a full worker is replaced rather than emptied.
_FULL_TOKENIZERS = 32
_FULL_MEMORY = 600 * MB
_WASTEFUL_MEMORY = 250 * MB  # for a worker whose tokenizers have mostly been let go
# Waiting this long for a busy worker is cheaper than loading the tokenizer into another.
_PATIENCE_SECONDS = 0.3
_WORKERS_PER_CALLER = 2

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
    busy_for: str | None = None  # the caller's name
    since: float = field(default_factory=time.monotonic)  # when it last became busy or idle

    @property
    def full(self) -> bool:
        return len(self.loaded) >= _FULL_TOKENIZERS or self.worker.memory > _FULL_MEMORY

    def is_wasteful(self, in_use: set[str]) -> bool:
        unused = len(self.loaded - in_use)
        return unused > max(len(self.loaded) / 2, 3) and self.worker.memory > _WASTEFUL_MEMORY


@dataclass(frozen=True, eq=False)
class _Request:
    key: str
    caller: Caller
    called: threading.Condition  # notified when its turn has come


class Pool:
    def __init__(self, size: int, niceness: int, spread: bool) -> None:
        """With `spread`, each tokenizer gets a worker of its own while there is room, so that loading stalls no one."""
        self.size, self._niceness, self._spread = size, niceness, spread
        self.forget_workers()
        atexit.register(self.stop_idle)

    def forget_workers(self) -> None:
        self._seats: list[Seat] = []
        self._waiting: list[_Request] = []
        self._last_served: dict[str | None, float] = {}  # by caller, for as long as anyone is waiting
        self._lock = threading.RLock()

    def run[T](self, key: str, job: Callable[[Seat], T]) -> T:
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
        request = _Request(key, current_caller(), threading.Condition(self._lock))
        with self._lock:
            self._wait_for_turn(request)
            seat = self._choose(key)
            if fresh and seat.loaded:  # whatever took one worker may have taken the others too
                seat.worker.stop()
                seat.worker, seat.loaded = Worker(self._niceness, _PRELOADED), set()
            seat.busy_with, seat.busy_for, seat.since = key, request.caller.name, time.monotonic()
            self._call_next()
        try:
            yield seat
        finally:
            with self._lock:
                seat.busy_with, seat.busy_for, seat.since = None, None, time.monotonic()
                self._call_next()

    def holds(self, key: str) -> bool:
        return any(key in seat.loaded and not seat.worker.has_ended for seat in self._seats)

    def is_busy_with(self, key: str) -> bool:
        return any(seat.busy_with == key for seat in self._seats)

    def start(self) -> None:
        """Have a worker get ready while the caller does something else."""
        with suppress(WorkerLostError), self._seat_for("start"):  # the first job will meet the fault, and report it
            pass

    def stop_idle(self) -> None:
        with self._lock:
            for seat in self._seats:
                if seat.busy_with is None:
                    seat.worker.stop()

    def _wait_for_turn(self, request: _Request) -> None:
        self._waiting.append(request)
        try:
            request.caller.raise_if_cancelled()
            while self._next_in_turn() is not request:
                request.called.wait(_PATIENCE_SECONDS / 3)
                request.caller.raise_if_cancelled()
            self._last_served[request.caller.name] = time.monotonic()
        finally:
            self._waiting.remove(request)
            if not self._waiting:
                self._last_served.clear()

    def _call_next(self) -> None:
        """Only that one: if all woke to look, a long queue would take the time that is needed to shorten it."""
        if self._waiting and (request := self._next_in_turn()):
            request.called.notify()

    def _next_in_turn(self) -> _Request | None:
        """Of the requests that could start now, the oldest of the caller who was served longest ago."""
        for seat in self._seats:
            if seat.busy_with is None and seat.worker.has_ended:
                seat.worker.stop()
        self._seats = [seat for seat in self._seats if not seat.worker.stopped]
        ready = filter(self._can_start, self._waiting)
        return min(ready, key=lambda request: self._last_served.get(request.caller.name, 0), default=None)

    def _can_start(self, request: _Request) -> bool:
        busy = [seat for seat in self._seats if seat.busy_with is not None]
        if len(busy) == self.size or self._has_its_share(request, busy):
            return False
        is_loaded = any(request.key in seat.loaded for seat in self._seats if seat.busy_with is None)
        return is_loaded or not self._worth_waiting(request.key, busy)

    def _has_its_share(self, request: _Request, busy: list[Seat]) -> bool:
        """A caller gets a second worker only for another tokenizer, and never the last that is free."""
        held = [seat.busy_with for seat in busy if seat.busy_for == request.caller.name]
        if request.caller.name is None or not held:
            return False
        return request.key in held or len(held) >= _WORKERS_PER_CALLER or len(busy) + 1 == self.size

    def _choose(self, key: str) -> Seat:
        idle = sorted((seat for seat in self._seats if seat.busy_with is None), key=lambda seat: seat.since)
        ready = [seat for seat in idle if key in seat.loaded]
        return ready[-1] if ready else self._seat_to_load_into(idle)

    def _seat_to_load_into(self, idle: list[Seat]) -> Seat:
        """`idle` has the longest idle first."""
        in_use = _keys_in_use()
        for seat in [seat for seat in idle if seat.is_wasteful(in_use)]:
            self._retire(seat, idle)
        has_room = len(self._seats) < self.size
        usable = [seat for seat in idle if not seat.full and not (self._spread and has_room and seat.loaded & in_use)]
        if usable:
            return usable[0]
        if not has_room:
            self._retire(idle[0], idle)
        self._seats.append(Seat(Worker(self._niceness, _PRELOADED)))
        return self._seats[-1]

    def _retire(self, seat: Seat, idle: list[Seat]) -> None:
        seat.worker.stop()
        self._seats.remove(seat)
        idle.remove(seat)

    def _worth_waiting(self, key: str, busy: list[Seat]) -> bool:
        is_being_loaded = any(seat.busy_with == key and key not in seat.loaded for seat in busy)
        recently = time.monotonic() - _PATIENCE_SECONDS
        return is_being_loaded or any(key in seat.loaded and seat.since > recently for seat in busy)


# Key presses have workers of their own, which pages never hold up; and measurements hold up neither.
TYPING = Pool(size=6, niceness=0, spread=True)
FOREGROUND = Pool(size=4, niceness=0, spread=False)
BACKGROUND = Pool(size=3, niceness=10, spread=False)


def callers_pool() -> Pool:
    return BACKGROUND if current_caller().can_wait else FOREGROUND


def run_isolated[T](task: str, budget: Budget, function: Callable[..., T], *args: Any) -> T:
    """`function(*args)` in a worker, for risky work that needs no tokenizer. `task` names it, as in "Training"."""

    def job(seat: Seat) -> T:
        seat.loaded.add(task)
        return seat.worker.call(budget, function, *args)

    try:
        return callers_pool().run(task, job)
    except OverBudgetError as error:
        raise ExplorerError(f"{task} {error} and was stopped. Try a smaller or simpler input.") from None


def _after_fork() -> None:
    """The workers stay the parent's, and so do the threads that held its locks."""
    global _holders_lock
    _holders_lock = threading.Lock()
    for pool in (TYPING, FOREGROUND, BACKGROUND):
        pool.forget_workers()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
