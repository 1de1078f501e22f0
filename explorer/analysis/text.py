"""Checks and small questions about a text, before any tokenizer sees it."""

from bisect import bisect_left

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
    return bisect_left(range(min(len(a), len(b))), True, key=lambda index: not b.startswith(a[: index + 1]))


def shared_ends(a: str, b: str) -> tuple[int, int]:
    """The lengths of the common beginning and the common ending, which do not overlap."""
    prefix = shared_prefix(a, b)
    rest = range(min(len(a), len(b)) - prefix)
    return prefix, bisect_left(rest, True, key=lambda index: not b.endswith(a[len(a) - index - 1 :]))
