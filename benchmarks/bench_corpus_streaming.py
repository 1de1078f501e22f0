"""`explorer.measure` on 50 and 500 MB from a path, in lines and as one line: time, and memory over all processes."""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

import explorer
from benchmarks.harness import python_source, report
from explorer.limits import MB
from tests.tokenizer_files import hub_path


def memory() -> int:
    total, this = 0, psutil.Process()
    for process in [this, *this.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def main() -> None:
    """The file repeats one text. No count is carried from one batch to the next, so each costs as if it were new."""
    tokenizer, text = explorer.load(hub_path("gpt2")), python_source().encode()
    for shape, block in {"in lines": text, "as one line": text.replace(b"\n", b" ")}.items():
        for size in (50, 500):
            with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
                path = Path(folder, "corpus.txt")
                with path.open("wb") as stream:
                    while stream.tell() < size * MB:
                        stream.write(block[: size * MB - stream.tell()])
                started, peak = time.perf_counter(), 0
                running = thread.submit(explorer.measure, [tokenizer], path)
                while not wait([running], 0.05).done:
                    peak = max(peak, memory())
                seconds = time.perf_counter() - started
                note = f"{running.result().rows()[0]['tokens']:,} tokens; at most {peak // MB} MB of memory"
                report("measure", f"gpt2, {size} MB {shape}", seconds, note=note)


if __name__ == "__main__":
    main()
