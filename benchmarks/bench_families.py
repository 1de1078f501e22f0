"""`measure` and `count` on every family of tokenizer and kind of text, beside the script that people write.

The worst cell is printed first. Words after the name narrow it down, as in: families:gpt2,xlmr,prose,4,api
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import batched, product
from pathlib import Path
from typing import NamedTuple

import pandas  # noqa: F401  (imported now, so that no figure includes it)

import explorer
from benchmarks.corpora import KINDS, documents
from benchmarks.families import families
from benchmarks.harness import chromium, new_visit, report
from explorer.tokenizer.pools import FOREGROUND
from tests.browser.app import COMMAND, running_app
from tests.tokenizer_files import reference

SIZES = ["4", "40"]  # in MB
FEATURES = ["measure", "count"]
_LOSS_OF_A_FIT = 0.05

SCRIPT = """
import itertools, json, sys, tokenizers
library = tokenizers.Tokenizer.from_file(sys.argv[1])
library.no_padding(), library.no_truncation()
texts = (json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8"))
batches = (library.encode_batch_fast(each, add_special_tokens=False) for each in itertools.batched(texts, 1000))
print(sum(len(encoding) for batch in batches for encoding in batch))
"""


class Timed(NamedTuple):
    seconds: float
    tokens: int


class Case(NamedTuple):
    tokenizer: Path
    texts: list[str]
    file: Path  # the same texts, as JSON Lines


Timings = Iterator[tuple[str, Timed, Timed]]  # a feature, ours, and the script's


def timed(work: Callable[[], int]) -> Timed:
    started = time.perf_counter()
    tokens = work()
    return Timed(time.perf_counter() - started, tokens)


def by_script(library, texts) -> int:
    batches = (library.encode_batch_fast(each, add_special_tokens=False) for each in batched(texts, 1000, strict=False))
    return sum(len(encoding) for batch in batches for encoding in batch)


def output_of(*command: object) -> object:
    return json.loads(subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout)


def through_api(case: Case, features: list[str]) -> Timings:
    """Warm, but not on this text: each side has a tokenizer of its own that has read only `_warming_text`."""
    works = {
        "measure": lambda tokenizer, texts: explorer.measure([tokenizer], texts).rows()[0]["tokens"],
        "count": lambda tokenizer, texts: explorer.count(tokenizer, texts, add_special_tokens=False).total,
    }
    library, warming = reference(case.tokenizer), _warming_text()
    by_script(library, warming[:100])
    script = timed(partial(by_script, library, case.texts))
    for feature in features:
        FOREGROUND.stop_idle()
        tokenizer = explorer.load(case.tokenizer)
        works[feature](tokenizer, warming)
        yield feature, timed(partial(works[feature], tokenizer, case.texts)), script


def _warming_text() -> list[str]:
    """Enough different words for everything to be loaded, and none that a real text has."""
    return [" ".join(f"{'q' * 40}{number}" for number in range(start, start + 10)) for start in range(0, 25_000, 10)]


def through_command(case: Case, features: list[str]) -> Timings:
    """Both from a cold start."""
    works = {
        "measure": lambda: output_of(*COMMAND, "compare", case.tokenizer, "-c", case.file, "--json")["corpus"][0][
            "tokens"
        ],
        "count": lambda: output_of(*COMMAND, "count", case.tokenizer, case.file, "--json", "--no-special-tokens")[
            "summary"
        ]["tokens"],
    }
    script = timed(partial(output_of, sys.executable, "-c", SCRIPT, case.tokenizer, case.file))
    for feature in features:
        yield feature, timed(works[feature]), script


def through_app(case: Case, features: list[str]) -> Timings:
    """From the upload to the figures, beside the script from a cold start."""
    script = timed(partial(output_of, sys.executable, "-c", SCRIPT, case.tokenizer, case.file))
    pages = {"measure": ("compare", {"section": "Corpus"}), "count": ("dataset", {})}
    tokenizer = explorer.load(case.tokenizer)
    frame = len(explorer.segment(tokenizer, "").ids) * len(case.texts)
    with running_app(case.tokenizer) as server, chromium() as browser:
        for feature in features:
            page, query = pages[feature]
            visit = (
                new_visit(browser, server.url)
                .open(page, tokenizer=tokenizer.name, **query)
                .press("Your files", "radio")
            )
            total = script.tokens + (frame if feature == "count" else 0)
            started = time.perf_counter()
            visit.main.locator("input[type=file]").set_input_files(case.file)
            visit.main.get_by_text(f"{total:,}").first.wait_for(timeout=600_000)
            yield feature, Timed(time.perf_counter() - started, script.tokens), script


FRONTS = {"api": through_api, "cli": through_command, "app": through_app}


def main(wanted: list[str]) -> None:
    def chosen(options) -> list[str]:
        return [each for each in options if each in wanted] or list(options)

    paths, cells = families(), []
    for kind, size in product(chosen(KINDS), chosen(SIZES)):
        with tempfile.TemporaryDirectory() as folder:
            texts, file = list(documents(kind, int(size) * 10**6)), Path(folder, "corpus.jsonl")
            file.write_text("".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts), "utf-8")
            for name, front in product(chosen(paths) if texts else [], chosen(FRONTS)):
                sample = [text[:300] for text in texts[:: len(texts) // 200 + 1]]
                fits = has_pieces(paths[name], sample)
                if not fits and size != SIZES[0]:
                    continue
                for feature, ours, script in FRONTS[front](Case(paths[name], texts, file), chosen(FEATURES)):
                    if ours.tokens != script.tokens:
                        sys.exit(
                            f"{name}, {kind}: {feature} has {ours.tokens:,} tokens, and the script {script.tokens:,}"
                        )
                    case = f"{name}, {kind}, {size} MB, {front}"
                    cells.append((not fits, script.seconds / ours.seconds, feature, case, ours, script))
                    print(f"{feature}, {case}: {cells[-1][1]:.2f}, {ours.seconds:.2f} s", file=sys.stderr)
    for lacks_pieces, _, feature, case, ours, script in sorted(cells):
        report(feature, case, ours.seconds, ("the script", script.seconds), "lacks pieces" if lacks_pieces else "")


def has_pieces(path: Path, sample: list[str]) -> bool:
    row = explorer.measure([path], sample).rows()[0]
    return row["lost_chars"] + row["unknown_chars"] <= _LOSS_OF_A_FIT * row["chars"]


if __name__ == "__main__":
    main(sys.argv[1:])
