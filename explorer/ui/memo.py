"""Results that the app keeps for a while, so that a rerun does not work them out again."""

from collections.abc import Callable
from typing import cast

from cachetools.func import ttl_cache

_KEPT_SECONDS = 900
_memos: list[Callable[[], object]] = []


def memo[**P, T](size: int) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """Keep a function's last `size` results. Arguments must be hashable, as a Tokenizer is.

    Use it in a module, not in a page, which is run afresh each time. Results are shared, so never change one.
    """

    def decorate(function: Callable[P, T]) -> Callable[P, T]:
        cached = ttl_cache(size, _KEPT_SECONDS)(function)
        _memos.append(cached.cache_info)
        return cast(Callable[P, T], cached)

    return decorate


def forget_old_results() -> None:
    for measure in _memos:
        measure()  # measuring a cache expires its old entries
