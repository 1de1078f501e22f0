"""Whom a job is for. A server says so around its work, so that workers are shared fairly and work can be cancelled."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field


class Cancelled(BaseException):
    """As with Ctrl+C, no handler of errors should catch it."""


@dataclass(frozen=True)
class Caller:
    name: str | None = None  # None in a program that has the workers to itself
    can_wait: bool = False  # for long work, which gives way to what someone is waiting to see
    cancelled: threading.Event = field(default_factory=threading.Event)

    def raise_if_cancelled(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled


_SOLE_CALLER = Caller()
_current = ContextVar("caller", default=_SOLE_CALLER)


def current_caller() -> Caller:
    return _current.get()


@contextmanager
def on_behalf_of(caller: Caller) -> Iterator[None]:
    earlier = _current.set(caller)
    try:
        yield
    finally:
        _current.reset(earlier)
