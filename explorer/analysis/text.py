"""Checks and small questions about a text, before any tokenizer sees it."""

from collections.abc import Callable

from explorer import limits
from explorer.errors import ExplorerError


def too_long(size: int | None = None) -> ExplorerError:
    remedy = "Shorten it, or measure it as a corpus."
    return limits.over_limit("This text", limits.TEXT_CHARS, "characters", remedy, size)


def check_text(text: str) -> None:
    if not isinstance(text, str):
        raise ExplorerError(f"The text must be a str, not {type(text).__name__}.")
    if len(text) > limits.TEXT_CHARS:
        raise too_long(len(text))
    try:
        text.encode()
    except UnicodeEncodeError as error:
        found = f"Character {error.start + 1:,} is a lone surrogate (U+{ord(text[error.start]):04X})"
        raise ExplorerError(f"{found}, which no tokenizer accepts.", "Was it read with the wrong encoding?") from None


def shared_prefix(a: str, b: str) -> int:
    """How many characters the two texts begin with in common."""
    return _shared_length(min(len(a), len(b)), lambda near, far: a[near:far] == b[near:far])


def shared_ends(a: str, b: str) -> tuple[int, int]:
    """The lengths of the common beginning and the common ending, which do not overlap."""
    prefix = shared_prefix(a, b)

    def is_shared(near: int, far: int) -> bool:
        return a[len(a) - far : len(a) - near] == b[len(b) - far : len(b) - near]

    return prefix, _shared_length(min(len(a), len(b)) - prefix, is_shared)


def _shared_length(most: int, is_shared: Callable[[int, int], bool]) -> int:
    """By halving. Each try compares only what is not yet known to be shared."""
    shared = 0
    while shared < most:
        middle = (shared + most + 1) // 2
        shared, most = (middle, most) if is_shared(shared, middle) else (shared, middle - 1)
    return shared
