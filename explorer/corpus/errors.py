"""The refusals that a caller acts on: a folder skips a file that has no text, and the app asks for a column."""

from collections.abc import Sequence

from explorer.errors import ExplorerError

EMPTY, BINARY, NO_COLUMN = "empty", "binary", "without the column"


class NoTextError(ExplorerError):
    def __init__(self, cause: str = "There is no text in it.", remedy: str = "", *, reason: str = EMPTY) -> None:
        super().__init__(cause, remedy)
        self.reason = reason  # a word or two, for the list of skipped files


class UnclearColumnError(ExplorerError):
    def __init__(self, cause: str, remedy: str = "", candidates: Sequence[str] = (), has_text: bool = True) -> None:
        super().__init__(cause, remedy)
        self.candidates = list(candidates)  # the likeliest first
        self.reason = None if has_text else "no text column"  # as above; None if the file must not be skipped
