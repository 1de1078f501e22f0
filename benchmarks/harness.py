"""What the benchmarks share: inputs, a stopwatch, and one way to print a result."""

import os
import statistics
import sysconfig
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from tests.browser.app import Visit, chromium_options


def median_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def with_peak_memory[T](work: Callable[[], T], count_self: bool = True) -> tuple[T, float, int]:
    """The result, the seconds, and the most bytes that this process and those that it starts held together."""

    def memory() -> int:
        total = 0
        for process in [*([this] if count_self else []), *(set(this.children(recursive=True)) - others)]:
            with suppress(psutil.Error):
                total += process.memory_info().rss
        return total

    this = psutil.Process()
    others = set() if count_self else set(this.children(recursive=True))
    with ThreadPoolExecutor(1) as thread:
        started, peak, running = time.perf_counter(), 0, thread.submit(work)
        while not wait([running], 0.05).done:
            peak = max(peak, memory())
        return running.result(), time.perf_counter() - started, peak


def report(feature: str, case: str, seconds: float, peer: tuple[str, float] | None = None, note: str = "") -> None:
    """Print a row of a Markdown table. `peer` is a name, and its seconds for the same work in this run."""
    beside = f"{peer[0]} {_duration(peer[1])} ({peer[1] / seconds:.1f}×)" if peer else ""
    print(f"| {feature} | {case} | {_duration(seconds)} | {'; '.join(filter(None, [beside, note]))} |", flush=True)


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.{0 if seconds >= 0.1 else 1}f} ms"


def python_source() -> str:
    """The standard library's top-level files: some 4.7 MB of code that every machine has."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    return "".join(path.read_text("ascii", "ignore") for path in paths)


def optional_file(variable: str, name: str) -> Path | None:
    """A third party's file, from the folder that an environment variable names. Says so if it is not there."""
    found = next(Path(os.environ[variable]).rglob(name), None) if variable in os.environ else None
    if found is None:
        print(f"| skipped | {name} is not under ${variable} | | |")
    return found


def corpus_file(name: str) -> Path | None:
    return optional_file("EXPLORER_CORPORA", name)


def tokenizer_file(name: str) -> Path | None:
    return optional_file("EXPLORER_TEST_TOKENIZERS", name)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**chromium_options())


def new_visit(browser: Browser, url: str) -> Visit:
    return Visit(browser.new_context(viewport={"width": 1280, "height": 900}).new_page(), url)
