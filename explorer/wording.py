"""Phrases that messages in every layer share."""

from collections.abc import Iterable

import orjson

_MOST_LISTED = 4


def counted(count: int, one: str, several: str | None = None) -> str:
    """A number, with the words that agree with it: "2 tokens", or "1 token is" and "2 tokens are"."""
    return f"{count:,} {one if count == 1 else several or f'{one}s'}"


def listed(items: Iterable[str], most: int = _MOST_LISTED) -> str:
    """The first few, in a phrase: "a, b and 7 more"."""
    named = list(items)
    if len(named) > most:
        named = [*named[: most - 1], f"{len(named) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def clipped(text: str, most: int) -> str:
    return f"{text[:most]}…" if len(text) > most else text


def quote(value: object, most: int = 40) -> str:
    """A value of the user's as JSON, clipped, with everything unprintable escaped."""
    if isinstance(value, str):
        return printable(f'"{clipped(value, most)}"')
    try:
        return printable(clipped(orjson.dumps(value).decode().replace('","', '", "'), most))
    except orjson.JSONEncodeError:
        return "a deeply nested value"


def quoted(texts: Iterable[str]) -> str:
    return listed(map(quote, texts))


def printable(text: str) -> str:
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
