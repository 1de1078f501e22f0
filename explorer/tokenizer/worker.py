"""One supervised process. Whatever a job does, the caller gets a result or an error within the job's budget."""

import atexit
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any, TypeVar

import psutil
from loky import BrokenProcessPool, ProcessPoolExecutor

from explorer.errors import ExplorerError
from explorer.limits import MB

T = TypeVar("T")

IDLE_SECONDS = 1800
_POLL_SECONDS = 0.02
# Budgets count processor time, so that a busy machine does not fail honest work. The clock is only a backstop.
_CLOCK_FACTOR = 15


@dataclass(frozen=True)
class Budget:
    seconds: float
    memory: int  # bytes, on top of what the process already holds

    @classmethod
    def for_input(cls, file_bytes: int = 0, chars: int = 0) -> "Budget":
        """Several times what real tokenizers need for a file and a text of these sizes."""
        return cls(3 + file_bytes / MB + chars / 50_000, 300 * MB + 50 * file_bytes + 1500 * chars)


class OverBudgetError(ExplorerError):
    """A job took too long, took too much memory, or killed its process."""


def _prepare(niceness: int, parent_id: int) -> None:
    # Rust prints each panic, which the caller reports in better words.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    threading.Thread(target=_exit_with, args=(psutil.Process(parent_id),), daemon=True).start()
    atexit.register(os._exit, 0)  # freeing a large vocabulary piece by piece would only delay the parent's exit
    if hasattr(os, "nice"):
        os.nice(niceness)
    # Ctrl+C reaches every process of the terminal, and is the caller's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    import_module("explorer.tokenizer.jobs")


def _exit_with(parent: psutil.Process) -> None:
    """A parent that is killed, as a restarted notebook kernel is, cannot stop its workers."""
    while _is_running(parent):
        time.sleep(1)
    os._exit(0)


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


class Worker:
    def __init__(self, niceness: int) -> None:
        self._executor = ProcessPoolExecutor(
            max_workers=1,
            timeout=IDLE_SECONDS + 60,
            initializer=_prepare,
            initargs=(niceness, os.getpid()),
            # loky would take loaded tokenizers for a leak; the pool watches memory itself.
            env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e15", "OPENBLAS_NUM_THREADS": "1"},
        )
        self._pid = self._executor.submit(os.getpid)
        self._process: psutil.Process | None = None
        self.stopped = False

    @property
    def was_killed(self) -> bool:
        """By something else, as a system short of memory may do."""
        return self._process is not None and not _is_running(self._process)

    @property
    def process(self) -> psutil.Process:
        if self._process is None:
            self._process = psutil.Process(self._pid.result())
        return self._process

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss if self._process else 0
        return 0

    def call(self, budget: Budget, function: Callable[..., T], *args: Any) -> T:
        try:
            future: Future[T] = self._executor.submit(function, *args)
            self._supervise(future, budget)
            return future.result()
        except (BrokenProcessPool, psutil.NoSuchProcess):
            self.stop()
            raise OverBudgetError("crashed the tokenizers library") from None
        except (OverBudgetError, KeyboardInterrupt):
            self.stop()
            raise

    def _supervise(self, future: Future[Any], budget: Budget) -> None:
        process = self.process
        if wait([future], _POLL_SECONDS).done:
            return
        deadline = time.monotonic() + _CLOCK_FACTOR * budget.seconds
        seconds_limit = sum(process.cpu_times()[:2]) + budget.seconds
        memory_limit = process.memory_info().rss + budget.memory
        while not wait([future], _POLL_SECONDS).done:
            if process.memory_info().rss > memory_limit:
                raise OverBudgetError(f"needed more than {budget.memory // MB:,} MB of memory")
            if sum(process.cpu_times()[:2]) > seconds_limit or time.monotonic() > deadline:
                raise OverBudgetError(f"took more than {budget.seconds:.0f} seconds")

    def stop(self) -> None:
        self.stopped = True
        self._executor.shutdown(wait=False, kill_workers=True)
