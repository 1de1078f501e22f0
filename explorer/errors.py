"""One error for bad input, and one for what is no fault of the input."""

from collections.abc import Iterator
from contextlib import contextmanager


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
