"""One supervised process. Whatever a job does, the caller gets a result or an error within the job's budget."""

import os
import pickle
import signal
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from io import FileIO
from queue import Empty, SimpleQueue
from subprocess import TimeoutExpired
from typing import Any, cast

import cloudpickle
import psutil

from explorer.faults import bug, log
from explorer.limits import MB
from explorer.workers.callers import current_caller
from explorer.workers.launch import launch
from explorer.workers.pipes import receive, send

_POLL_SECONDS = 0.02
_START_SECONDS = 120
# Budgets count processor time, so that a busy machine does not fail honest work. The clock is only a backstop.
_CLOCK_FACTOR = 15
_KEPT_WRITES = 50


@dataclass(frozen=True)
class Budget:
    seconds: float
    memory: int  # bytes, on top of what the process already holds


class OverBudgetError(Exception):
    """A job used too much, or crashed its process twice running. It says how, as in "took more than 3 seconds"."""


class WorkerLostError(Exception):
    """A worker gave no answer. One loss does not show whose fault that is."""

    def __init__(self, fate: str, output: str = "", crashed: bool = False) -> None:
        super().__init__(fate)
        self.output = output  # the last that it printed
        self.crashed = crashed  # whether it died by itself during the job, as native code does on bad input


class Worker:
    def __init__(self, niceness: int, preloaded: str) -> None:
        """Returns at once, while the process imports the module `preloaded`."""
        try:
            self._child = launch(niceness, preloaded)
        except OSError as error:
            raise WorkerLostError("could not start", str(error)) from None
        self._answers: SimpleQueue[bytearray | None] = SimpleQueue()  # None once the process has gone
        self._output: deque[str] = deque(maxlen=_KEPT_WRITES)
        self._process: psutil.Process | None = None  # known once it is ready
        self._listener = threading.Thread(target=self._keep_output, daemon=True)
        self._listener.start()
        threading.Thread(target=self._take_answers, daemon=True).start()
        self.stopped = False

    def _take_answers(self) -> None:
        with cast(FileIO, self._child.stdout) as pipe, suppress(EOFError, OSError):
            while True:
                self._answers.put(receive(pipe))
        self._answers.put(None)
        self._child.wait()  # or it would stay a zombie

    def _keep_output(self) -> None:
        with cast(FileIO, self._child.stderr) as pipe:
            while written := pipe.read(4096).decode(errors="replace"):
                self._output.append(written)
                log.debug("Worker %d: %s", self._child.pid, written.strip())

    @property
    def has_ended(self) -> bool:
        return self.stopped or self._child.returncode is not None

    @property
    def memory(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss if self._process else 0
        return 0

    def call[T](self, budget: Budget, function: Callable[..., T], *args: Any) -> T:
        job = cloudpickle.dumps((function, args))
        try:
            process = self._ready()
            with suppress(OSError):  # it has gone, which the wait for its answer finds out
                send(cast(FileIO, self._child.stdin), job)
            outcome, value = pickle.loads(self._supervised_answer(process, budget))
        except BaseException:  # also Ctrl+C or Cancel, after which this job's answer would go to the next job
            self.stop()
            raise
        if outcome == "bug":
            raise bug(*value)
        if outcome == "out of memory":
            raise OverBudgetError("ran out of memory")
        if outcome == "refusal":
            raise value
        return cast(T, value)

    def _ready(self) -> psutil.Process:
        if self._process is None:
            with suppress(Empty, psutil.NoSuchProcess):
                if greeting := self._answers.get(timeout=_START_SECONDS):
                    self._process = psutil.Process(pickle.loads(greeting))
        if self._process is None:
            raise self._loss()
        return self._process

    def _supervised_answer(self, process: psutil.Process, budget: Budget) -> bytearray:
        with suppress(Empty):  # most jobs are done before there is any need to watch
            return self._answer()
        with suppress(psutil.NoSuchProcess):
            deadline = time.monotonic() + _CLOCK_FACTOR * budget.seconds
            seconds_limit = sum(process.cpu_times()[:2]) + budget.seconds
            memory_limit = process.memory_info().rss + budget.memory
            while time.monotonic() < deadline:
                with suppress(Empty):
                    return self._answer()
                current_caller().raise_if_cancelled()
                if process.memory_info().rss > memory_limit:
                    raise OverBudgetError(f"needed more than {budget.memory // MB:,} MB of memory")
                if sum(process.cpu_times()[:2]) > seconds_limit:
                    raise OverBudgetError(f"took more than {budget.seconds:.0f} seconds")
        raise self._loss()

    def _answer(self) -> bytearray:
        answer = self._answers.get(timeout=_POLL_SECONDS)
        if answer is None:
            raise self._loss()
        return answer

    def _loss(self) -> WorkerLostError:
        try:
            status = self._child.wait(timeout=2)
        except TimeoutExpired:
            return WorkerLostError("stopped answering, as on an overloaded machine", "".join(self._output))
        self._listener.join(timeout=2)
        output = "".join(self._output)
        if self._process is None:
            return WorkerLostError("could not start", output)
        if _is_crash(status):
            return WorkerLostError(f"crashed with status {status}", output, crashed=True)
        if status < 0:
            return WorkerLostError("was killed from outside, as when the machine is short of memory", output)
        return WorkerLostError(f"ended with status {status}", output)

    def stop(self) -> None:
        self.stopped = True
        with suppress(psutil.Error):
            if self._process:
                self._process.kill()
        self._child.kill()
        cast(FileIO, self._child.stdin).close()


def _is_crash(status: int) -> bool:
    if os.name == "nt":
        return status == 3 or status >= 0xC0000000  # abort(), or an unhandled fault
    return -status in (signal.SIGABRT, signal.SIGSEGV, signal.SIGBUS, signal.SIGILL, signal.SIGTRAP)
