"""Characters that the library's offsets put inside a token, though the model never sees them."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from explorer.arrays import Ints, code_points, covered
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.library import Backend, once_per_backend
from explorer.tokenizer.pieces import Kind

_CONTEXT_CHARS = 3


@once_per_backend
def stripping_ids(backend: Backend) -> list[int]:
    return [token_id for token_id, token in backend.added.items() if token.lstrip or token.rstrip]


def own_span(backend: Backend, token_id: int, text: str, start: int, end: int) -> tuple[int, int]:
    """An added token's span, without the whitespace that its `lstrip` or `rstrip` took."""
    token, matched = backend.added[token_id], text[start:end]
    content = backend.normalize(token.content) if token.normalized else token.content
    content = content.replace(backend.spec.spelling.space_mark or " ", " ")
    if not content.strip():
        return start, end  # which of the spaces are its own, nobody can say
    if token.lstrip:
        start += max(_leading_space(matched) - _leading_space(content), 0)
    if token.rstrip:
        end -= max(_leading_space(matched[::-1]) - _leading_space(content[::-1]), 0)
    return start, max(start, end)


def _leading_space(text: str) -> int:
    return len(text) - len(text.lstrip())


def trim_added_tokens(backend: Backend, text: str, tokens: Alignment) -> None:
    if not (stripping := stripping_ids(backend)):
        return
    for index in np.flatnonzero(np.isin(tokens.ids, stripping) & (tokens.kinds != Kind.UNKNOWN)).tolist():
        token_id, start, end = int(tokens.ids[index]), int(tokens.starts[index]), int(tokens.ends[index])
        tokens.starts[index], tokens.ends[index] = own_span(backend, token_id, text, start, end)


@once_per_backend
def _eraser(backend: Backend) -> Callable[[str, str], bool]:
    """Whether a character leaves no trace after what precedes it. The q keeps it from being the text's end."""

    @lru_cache(100_000)
    def is_erased(before: str, char: str) -> bool:
        return backend.normalize(f"{before}{char}q") == backend.normalize(f"{before}q")

    return is_erased


def erased_inside_tokens(backend: Backend, text: str, tokens: Alignment) -> Ints:
    """Positions of the characters, such as Arabic vowel marks, that the normalizer erased from within a token."""
    is_erased = _eraser(backend)
    if not (suspects := "".join(filter(partial(is_erased, "q"), set(text)))):
        return np.empty(0, np.int64)
    ordinary = np.isin(tokens.kinds, [Kind.TEXT, Kind.BYTE, Kind.UNKNOWN])
    inside = covered(tokens.starts[ordinary], tokens.ends[ordinary], len(text))
    inside[tokens.lost] = False
    positions = np.flatnonzero(inside & np.isin(code_points(text), code_points(suspects))).tolist()
    # An accent that is first composed with its letter survives.
    found = [at for at in positions if is_erased("q" + text[max(at - _CONTEXT_CHARS, 0) : at].split(" ")[-1], text[at])]
    return np.array(found, np.int64)
