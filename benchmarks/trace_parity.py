"""`python -m benchmarks.trace_parity [NAME ...]` replays every line of udhr.txt and compares with the library.

It covers the bundled tokenizers, the Hub's, and those under $EXPLORER_TEST_TOKENIZERS, and takes some minutes.
"""

import gc
import sys
import time
from pathlib import Path

from benchmarks.harness import corpus_file, report
from explorer.analysis.trace.worker.replaying import replays, word_replayer
from explorer.tokenizer.backend import Backend, align
from explorer.tokenizer.formats.registry import read
from tests.tokenizer_files import library_ids, real_files, reference

# Neighbouring lines are in one language and share their words, so replays are kept for this many.
_LINES_AT_ONCE = 200


def differing_lines(path: Path, lines: list[str]) -> tuple[int, int]:
    """How many lines differ, and on how many the library raises. Those are compared with `segment`'s ids."""
    backend, library = Backend(read(path.read_bytes())), reference(path)
    gc.freeze()
    differing = raising = 0
    for first in range(0, len(lines), _LINES_AT_ONCE):
        replayer = word_replayer(backend)
        for line in lines[first : first + _LINES_AT_ONCE]:
            ids = [token.id for _, replay in replays(backend, line, replayer) for token in replay.tokens]
            expected = library_ids(library, line, add_special_tokens=False)
            raising += expected is None
            differing += ids != (align(backend, line).ids.tolist() if expected is None else expected)
    return differing, raising


def main(names: list[str]) -> None:
    if not (corpus := corpus_file("udhr.txt")):
        sys.exit("Set EXPLORER_CORPORA to a folder that holds udhr.txt.")
    lines = corpus.read_text("utf-8").split("\n")
    failed = []
    for case in real_files():
        if names and case.id not in names:
            continue
        started = time.process_time()
        differing, raising = differing_lines(case.values[0](), lines)
        note = f"{differing:,} of {len(lines):,} lines differ" + f"; the library raises on {raising:,}" * bool(raising)
        report("Trace parity", f"{case.id}, udhr.txt", time.process_time() - started, note=note)
        failed += [case.id] * bool(differing)
    sys.exit(f"The replay differs from the library for {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main(sys.argv[1:])
