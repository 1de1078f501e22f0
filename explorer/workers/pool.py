"""Hand each job to a worker, by preference one that has loaded what the job's key names. Callers take turns."""

import atexit
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakKeyDictionary

from explorer.faults import internal_error, log
from explorer.limits import MB
from explorer.workers.callers import Caller, current_caller
from explorer.workers.worker import OverBudgetError, Worker, WorkerLostError

# Native code need not give memory back, so a full worker is replaced rather than emptied.
_FULL_KEYS = 32
_FULL_MEMORY = 600 * MB
_WASTEFUL_MEMORY = 250 * MB  # for a worker whose keys have mostly been let go
# Waiting this long for a busy worker is cheaper than loading the same again in another.
_PATIENCE_SECONDS = 0.3
_WORKERS_PER_CALLER = 2

# Each key that is in use, under something that lives exactly as long as that use.
_holders: WeakKeyDictionary[object, str] = WeakKeyDictionary()
_holders_lock = threading.Lock()


def note_holder(holder: object, key: str) -> None:
    with _holders_lock:
        _holders[holder] = key


def _keys_in_use() -> set[str]:
    with _holders_lock:
        return set(_holders.values())


@dataclass(eq=False)
class PooledWorker:
    worker: Worker
    loaded: set[str] = field(default_factory=set)
    busy_with: str | None = None
    busy_for: str | None = None  # the caller's name
    since: float = field(default_factory=time.monotonic)  # when it last became busy or idle

    @property
    def full(self) -> bool:
        return len(self.loaded) >= _FULL_KEYS or self.worker.memory > _FULL_MEMORY

    def is_wasteful(self, in_use: set[str]) -> bool:
        unused = len(self.loaded - in_use)
        return unused > max(len(self.loaded) / 2, 3) and self.worker.memory > _WASTEFUL_MEMORY


@dataclass(frozen=True, eq=False)
class _Request:
    key: str
    caller: Caller
    called: threading.Condition  # notified when its turn has come


class Pool:
    def __init__(self, size: int, niceness: int, spread: bool, preloaded: str) -> None:
        """With `spread`, each key gets a worker of its own while there is room, so that loading stalls no one.

        A new worker imports the module `preloaded` before its first job, whose budget need not allow for that.
        """
        self.size, self._spread, self._new_worker = size, spread, partial(Worker, niceness, preloaded)
        self.forget_workers()
        atexit.register(self.stop_idle)
        if hasattr(os, "register_at_fork"):  # the workers stay the parent's, and so do the threads that held its locks
            os.register_at_fork(after_in_child=self.forget_workers)

    def forget_workers(self) -> None:
        self._members: list[PooledWorker] = []
        self._waiting: list[_Request] = []
        self._last_served: dict[str | None, float] = {}  # by caller, for as long as anyone is waiting
        self._lock = threading.RLock()

    def run[T](self, key: str, job: Callable[[PooledWorker], T]) -> T:
        """`job` with a worker to itself. `key` names what it needs loaded, or else the kind of job.

        If the worker is lost, another gets one more try. The input is to blame only if it crashes both.
        """
        losses: list[WorkerLostError] = []
        for _ in range(2):
            try:
                with self._reserved(key, fresh=bool(losses)) as member:
                    return job(member)
            except WorkerLostError as error:
                log.warning("A worker process %s.\n%s", error, error.output)
                losses.append(error)
        if all(loss.crashed for loss in losses):
            raise OverBudgetError("crashed the process that ran it")
        loss = next(loss for loss in reversed(losses) if not loss.crashed)
        last_words = "".join(f" ({line[:200]})" for line in loss.output.strip().splitlines()[-1:])
        raise internal_error(f"A worker process {loss}{last_words}, and a second try failed too.", loss.output)

    @contextmanager
    def _reserved(self, key: str, fresh: bool = False) -> Iterator[PooledWorker]:
        request = _Request(key, current_caller(), threading.Condition(self._lock))
        with self._lock:
            self._wait_for_turn(request)
            member = self._choose(key)
            if fresh and member.loaded:  # whatever took one worker may have taken the others too
                member.worker.stop()
                member.worker, member.loaded = self._new_worker(), set()
            member.busy_with, member.busy_for, member.since = key, request.caller.name, time.monotonic()
            self._call_next()
        try:
            yield member
        finally:
            with self._lock:
                member.busy_with, member.busy_for, member.since = None, None, time.monotonic()
                self._call_next()

    def holds(self, key: str) -> bool:
        return any(key in member.loaded and not member.worker.has_ended for member in self._members)

    def is_busy_with(self, key: str) -> bool:
        return any(member.busy_with == key for member in self._members)

    def start(self) -> None:
        """Have a worker get ready while the caller does something else."""
        with suppress(WorkerLostError), self._reserved("start"):  # the first job will meet the fault, and report it
            pass

    def stop_idle(self) -> None:
        with self._lock:
            for member in self._members:
                if member.busy_with is None:
                    member.worker.stop()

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
        for member in self._members:
            if member.busy_with is None and member.worker.has_ended:
                member.worker.stop()
        self._members = [member for member in self._members if not member.worker.stopped]
        ready = filter(self._can_start, self._waiting)
        return min(ready, key=lambda request: self._last_served.get(request.caller.name, 0), default=None)

    def _can_start(self, request: _Request) -> bool:
        busy = [member for member in self._members if member.busy_with is not None]
        if len(busy) == self.size or self._has_its_share(request, busy):
            return False
        is_loaded = any(request.key in member.loaded for member in self._members if member.busy_with is None)
        return is_loaded or not self._worth_waiting(request.key, busy)

    def _has_its_share(self, request: _Request, busy: list[PooledWorker]) -> bool:
        """A caller gets a second worker only for another key, and never the last that is free."""
        held = [member.busy_with for member in busy if member.busy_for == request.caller.name]
        if request.caller.name is None or not held:
            return False
        return request.key in held or len(held) >= _WORKERS_PER_CALLER or len(busy) + 1 == self.size

    def _choose(self, key: str) -> PooledWorker:
        idle = sorted((member for member in self._members if member.busy_with is None), key=lambda member: member.since)
        ready = [member for member in idle if key in member.loaded]
        return ready[-1] if ready else self._one_to_load_into(idle)

    def _one_to_load_into(self, idle: list[PooledWorker]) -> PooledWorker:
        """`idle` has the longest idle first."""
        in_use = _keys_in_use()
        for member in [member for member in idle if member.is_wasteful(in_use)]:
            self._retire(member, idle)
        has_room = len(self._members) < self.size
        usable = [
            member for member in idle if not member.full and not (self._spread and has_room and member.loaded & in_use)
        ]
        if usable:
            return usable[0]
        if not has_room:
            self._retire(idle[0], idle)
        self._members.append(PooledWorker(self._new_worker()))
        return self._members[-1]

    def _retire(self, member: PooledWorker, idle: list[PooledWorker]) -> None:
        member.worker.stop()
        self._members.remove(member)
        idle.remove(member)

    def _worth_waiting(self, key: str, busy: list[PooledWorker]) -> bool:
        is_being_loaded = any(member.busy_with == key and key not in member.loaded for member in busy)
        recently = time.monotonic() - _PATIENCE_SECONDS
        return is_being_loaded or any(key in member.loaded and member.since > recently for member in busy)


def _after_fork() -> None:
    global _holders_lock
    _holders_lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
