"""One error for bad input, and one for what is no fault of the input."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("explorer")
log.addHandler(logging.NullHandler())


class ExplorerError(Exception):
    """Bad input. Its parts are short plain text, and `str(error)` joins them into the message."""

    def __init__(self, cause: str, remedy: str = "", subject: str = "") -> None:
        super().__init__(cause)
        self.cause, self.remedy = cause, remedy
        self.subject = subject  # the file, corpus or tokenizer at fault

    def __str__(self) -> str:
        message = f"{self.cause} {self.remedy}".rstrip()
        return f"{self.subject}: {message}" if self.subject else message


class InternalError(RuntimeError):
    """A fault of the explorer or of the machine. The details are in the log, under the name "explorer"."""


@contextmanager
def about(subject: str | None) -> Iterator[None]:
    """Name the subject of any ExplorerError raised inside, as in "corpus: file"."""
    try:
        yield
    except ExplorerError as error:
        if subject is not None and subject != error.subject:
            error.subject = f"{subject}: {error.subject}" if error.subject else subject
        raise


def internal_error(cause: str, details: str) -> InternalError:
    log.error("%s\n%s", cause, details)
    return InternalError(f"{cause} This says nothing about your input.")


def bug(kind: str, traceback: str) -> InternalError:
    """For an exception that our own code should never have raised. `kind` is the name of its type."""
    return internal_error(f"Tokenizer Explorer has met a bug of its own ({kind}).", traceback)
