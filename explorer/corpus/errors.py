"""The refusals that a caller acts on: a folder skips a file that has no text, and the app asks for a column."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from explorer.errors import ExplorerError

EMPTY, BINARY, NO_COLUMN = "empty", "binary", "without the column"


class NoTextError(ExplorerError):
    def __init__(self, message: str = "There is no text in it.", reason: str = EMPTY) -> None:
        super().__init__(message)
        self.reason = reason  # a word or two, for the list of skipped files


class UnclearColumnError(ExplorerError):
    def __init__(self, message: str, candidates: Sequence[str] = (), has_text: bool = True) -> None:
        super().__init__(message)
        self.candidates = list(candidates)  # the likeliest first
        self.reason = None if has_text else "no text column"  # as above; None if the file must not be skipped


@contextmanager
def about(name: str | None) -> Iterator[None]:
    """Have a refusal name the file or corpus. It keeps its kind and its fields."""
    try:
        yield
    except ExplorerError as error:
        if name is not None:
            error.args = (f"{name}: {error}",)
        raise
