"""Work on several cores inside one worker. The library and numpy let go of Python's lock while they compute."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

_MOST_THREADS = 4  # any more would only wait for that lock


def in_threads[T, R](work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    listed = list(items)
    if len(listed) < 2:
        return list(map(work, listed))
    with ThreadPoolExecutor(min(os.process_cpu_count() or 1, _MOST_THREADS)) as threads:
        return list(threads.map(work, listed))
