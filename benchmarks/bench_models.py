"""Other formats to their first tokens, beside transformers' conversion of the same file; and `verify`."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import explorer
from benchmarks.harness import chromium, median_seconds, new_visit, report, tokenizer_file
from tests.browser.app import COMMAND, running_app
from tests.model_files import byte_level_gguf
from tests.tokenizer_files import HUB

TEXT = "Hello world"
# Each prints the seconds that it took, after its imports and its first worker. Then the ids.
_TIMED = """
import sys, time
{}
path, started = sys.argv[1], time.perf_counter()
ids = {}
print(time.perf_counter() - started, ids)
"""
OURS = _TIMED.format("import explorer; explorer.segment('protein', 'A')", f"explorer.segment(path, {TEXT!r}).ids")
THEIRS = {
    ".tiktoken": _TIMED.format(
        "from transformers.convert_slow_tokenizer import TikTokenConverter",
        f"TikTokenConverter(path, extra_special_tokens=[]).converted().encode({TEXT!r}).ids",
    ),
    # Its reader imports torch, which it needs only for tensors. A stand-in spares it that time.
    ".gguf": _TIMED.format(
        "from transformers.integrations.gguf import convert_gguf_tokenizer, get_gguf_tokenizer; import unittest.mock\n"
        "sys.modules['torch'] = unittest.mock.MagicMock(); import transformers.integrations.gguf.reader",
        f"convert_gguf_tokenizer(*get_gguf_tokenizer(path)[:2])[0].encode({TEXT!r}, add_special_tokens=False).ids",
    ),
}


def in_new_process(code: str, path: Path) -> tuple[float, float, str]:
    """The median seconds of the work and of the whole process, and the ids."""
    runs, settings = [], os.environ | {"TIKTOKEN_CACHE_DIR": "", "TRANSFORMERS_VERBOSITY": "error"}
    for _ in range(3):
        started = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", code, path], env=settings, text=True)
        seconds, ids = printed.split(" ", 1)
        runs.append((float(seconds), time.perf_counter() - started, ids))
    return sorted(runs)[1]


def first_tokens(path: Path, case: str) -> None:
    (work, process, ids), (their_work, their_process, their_ids) = (
        in_new_process(code, path) for code in (OURS, THEIRS[path.suffix])
    )
    assert ids == their_ids, (ids, their_ids)
    report("First tokens, API", case, work, ("transformers", their_work))
    report("The same with imports", case, process, ("transformers", their_process))
    report("`segment` command", case, command_seconds("segment", path, TEXT))


def command_seconds(*arguments: object) -> float:
    def run() -> None:
        assert subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True).returncode < 2

    return median_seconds(run)


def once(work: Callable[[], object]) -> float:
    return median_seconds(work, 1)


def verifying(path: Path, folder: Path) -> None:
    """The first call, so that nothing is kept from an earlier one."""
    native, copy = explorer.load(path), folder / f"{path.stem}-copy.json"
    native.save(copy)
    report("`verify`", f"{path.name} and its copy", once(partial(explorer.verify, native, explorer.load(copy))))
    report("`verify` command", "the same, with loading", command_seconds("verify", path, copy))


def in_the_app(paths: list[Path]) -> None:
    with chromium() as browser, running_app() as server:
        visit = new_visit(browser, server.url).open().write(TEXT)
        for path in paths:
            first_id = str(explorer.segment(path, TEXT, False).ids[0])
            visit.choose("protein")
            started = time.perf_counter()
            # By path: Playwright takes seconds to hand over a buffer.
            visit.sidebar.get_by_test_id("stFileUploaderDropzoneInput").set_input_files(path)
            visit.chips.get_by_text(first_id, exact=True).wait_for()
            report("Upload to first tokens", path.name, time.perf_counter() - started)


def main() -> None:
    names = ("o200k_base.tiktoken", "gpt-2.gguf", "xlnet.model", "llama2.model")
    found = [path for name in names if (path := tokenizer_file(name))]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if found and found[0].suffix == ".tiktoken":
            first_tokens(found[0], "o200k_base.tiktoken")
            file, large = json.loads(explorer.load(found[0]).written(False)["tokenizer.json"]), folder / "o200k.gguf"
            # A GGUF has a piece for every id.
            unused = set(range(file["added_tokens"][-1]["id"])).difference(file["model"]["vocab"].values())
            file["model"]["vocab"] |= {f"[PAD{each}]": each for each in unused}
            large.write_bytes(byte_level_gguf(file, pre="gpt-4o"))
            found.append(large)
            first_tokens(large, "the same as a GGUF")
            huge = folder / "huge.gguf"
            huge.write_bytes(large.read_bytes())
            os.truncate(huge, 40 * 10**9)  # sparse on most file systems
            report("`segment` command", "that GGUF, padded to 40 GB", command_seconds("segment", huge, TEXT))
        for path in found:
            verifying(path, folder)
        for pair in (("gpt2", "t5"), ("xlmr", "bert")):
            loaded = [explorer.load(HUB[name]) for name in pair]
            report("`verify`", f"unrelated: {' and '.join(pair)}", once(partial(explorer.verify, *loaded)))
        model = explorer.load("HuggingFaceTB/SmolLM2-135M-Instruct")
        report("Asking transformers", "SmolLM2, the first time", once(lambda: explorer.segment(model, TEXT).caveats))
        report("The same", "each later text", median_seconds(lambda: explorer.segment(model, TEXT).caveats))
        in_the_app(found)


if __name__ == "__main__":
    main()
