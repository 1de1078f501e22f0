"""The program that a worker runs: take a job, answer it, and wait for the next."""

import faulthandler
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from io import FileIO

import psutil

from explorer.errors import ExplorerError
from explorer.workers.pipes import receive, send

_IDLE_SECONDS = 1800
_idle_since: float | None = None  # None during a job


def main(parent_id: int, niceness: int, preloaded: str) -> None:
    global _idle_since
    # Ctrl+C reaches every process of the terminal, and is the caller's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, answers = FileIO(0), FileIO(os.dup(1), "w")
    os.dup2(2, 1)  # whatever a library prints goes to the log, and not among the answers
    faulthandler.enable()
    threading.Thread(target=_exit_when_unwanted, args=[psutil.Process(parent_id)], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(niceness)
    import_module(preloaded)
    with suppress(EOFError, BrokenPipeError):
        # On Windows, the process that the caller started is only a virtual environment's launcher.
        send(answers, pickle.dumps(os.getpid()))
        while True:
            _idle_since = time.monotonic()
            job, _idle_since = receive(jobs), None
            send(answers, _answer(job))
            del job  # it may hold a whole file
    os._exit(0)  # freeing a large vocabulary piece by piece would only waste time


def _answer(job: bytearray) -> bytes:
    try:
        function, args = pickle.loads(job)
        return pickle.dumps(("result", function(*args)), pickle.HIGHEST_PROTOCOL)
    except ExplorerError as error:
        return pickle.dumps(("refusal", error))
    except MemoryError:
        return pickle.dumps(("out of memory", None))
    except BaseException as error:  # a Rust panic is not an Exception
        return pickle.dumps(("bug", (type(error).__name__, traceback.format_exc())))


def _exit_when_unwanted(parent: psutil.Process) -> None:
    """When long idle, or when the parent has gone. Its pipe does not show that while a fork of it lives."""
    with suppress(psutil.Error):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() - (_idle_since or time.monotonic()) > _IDLE_SECONDS:
                break
            time.sleep(1)
    os._exit(0)


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
