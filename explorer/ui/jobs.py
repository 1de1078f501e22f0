"""Work that goes on between a page's runs: downloads, loads, measurements and files to save."""

import threading
import time
import traceback
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakKeyDictionary

from explorer import limits
from explorer.errors import ExplorerError, InternalError
from explorer.faults import bug
from explorer.workers.callers import Caller, Cancelled, on_behalf_of

# A page waits this long for a new job, so that quick work needs no progress bar.
_QUICK_SECONDS = 1.0

_visitor_of: WeakKeyDictionary[threading.Thread, str] = WeakKeyDictionary()
_starting = threading.Lock()


class Job[T]:
    """`work` runs in a thread, and must not call Streamlit. It is given the job, to `report` to.

    `then` gets its result, and `otherwise` is called if it fails or is cancelled. Both run in the page's next run.
    `request` says what is asked of it, for a page to tell whether it still wants that.
    """

    value: T

    def __init__(
        self,
        title: str,
        work: Callable[[Job[Any]], T],
        then: Callable[[T], object] = lambda _: None,
        otherwise: Callable[[], object] = lambda: None,
        can_wait: bool = False,
        request: object = None,
    ) -> None:
        self.title, self.then, self.otherwise, self.request = title, then, otherwise, request
        self.share, self.doing = 0.0, ""
        self.problem: str | None = None
        self._work: Callable[[Job[Any]], T] | None = work
        self._can_wait, self._created = can_wait, time.monotonic()
        self._cancelled, self._over = threading.Event(), threading.Event()

    @property
    def is_over(self) -> bool:
        return self._over.is_set()

    @property
    def is_cancelled(self) -> bool:
        return self._cancelled.is_set()

    @property
    def succeeded(self) -> bool:
        return self.is_over and not self.is_cancelled and self.problem is None

    def start(self, visitor: str) -> None:
        work, self._work = self._work, None  # or a job that is kept would keep its input too
        caller = Caller(visitor, self._can_wait, self._cancelled)
        thread = threading.Thread(target=self._run, args=[work, caller], daemon=True)
        with _starting:
            if sum(name == visitor and each.is_alive() for each, name in _visitor_of.items()) < limits.VISITOR_JOBS:
                _visitor_of[thread] = visitor
                return thread.start()
        self.problem = str(limits.over_limit(self.title, limits.VISITOR_JOBS, "things at once", "Wait, or cancel one."))
        self._over.set()

    def report(self, share: float, doing: str) -> None:
        """This is also where cancelled work stops."""
        if self.is_cancelled:
            raise Cancelled
        self.share, self.doing = min(share, 1.0), doing

    def cancel(self) -> None:
        if not self.is_over:
            self._cancelled.set()
            self._over.set()

    def wait_briefly(self) -> None:
        self._over.wait(self._created + _QUICK_SECONDS - time.monotonic())

    def result(self) -> T:
        """Waits for as long as it takes, so only another job should ask before this one is over."""
        self._over.wait()
        if not self.succeeded:
            raise ExplorerError(self.problem or f"{self.title} was cancelled.")
        return self.value

    def _run(self, work: Callable[[Job[Any]], T], caller: Caller) -> None:
        try:
            with on_behalf_of(caller):
                self.value = work(self)
        except Cancelled:
            pass
        except (ExplorerError, InternalError) as error:
            self.problem = str(error)
        except Exception as error:
            self.problem = str(bug(type(error).__name__, traceback.format_exc()))
        finally:
            self._over.set()


class Jobs:
    """One tab's jobs. A job has a topic, and there is one at a time on each."""

    def __init__(self, visitor: str) -> None:
        self._visitor = visitor
        self.open: dict[Hashable, Job[Any]] = {}  # under way, or over but not yet heard of by the page
        self._kept: dict[Hashable, Job[Any]] = {}

    def start[T](self, job: Job[T], topic: Hashable = None) -> Job[T]:
        if earlier := self.open.get(topic):
            earlier.cancel()
        self.open = self.open | {topic or job: job}
        job.start(self._visitor)
        return job

    def kept[T](self, topic: str, wanted: Job[T]) -> Job[T]:
        """The job for that request, started only once. The page shows its result, or its problem."""
        job = self._kept.get(topic)
        if job is None or job.request != wanted.request:
            job = self._kept[topic] = self.start(wanted, topic)
        job.wait_briefly()
        if job.is_over:
            self._close(topic)
        return job

    def forget(self, topic: Hashable) -> None:
        self._kept.pop(topic, None)
        if job := self._close(topic):
            job.cancel()

    def forget_all(self) -> None:
        for topic in [*self.open, *self._kept]:
            self.forget(topic)

    def finish(self, tell_problem: Callable[[str], None]) -> None:
        """Act on the jobs that are over."""
        for topic, job in self.open.items():
            job.wait_briefly()
            if not job.is_over:
                continue
            self._close(topic)
            if job.succeeded:
                job.then(job.value)
                continue
            job.otherwise()
            if job.problem and not job.is_cancelled and topic not in self._kept:
                tell_problem(job.problem)

    def _close(self, topic: Hashable) -> Job[Any] | None:
        job = self.open.get(topic)
        self.open = {other: each for other, each in self.open.items() if each is not job}
        return job
