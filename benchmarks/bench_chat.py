"""`count` on 20,000 conversations beside a loop over `apply_chat_template`; 100 MB of them; and typing on Chat."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from transformers import AutoTokenizer

import explorer
from benchmarks.bench_typing import median_of_keys
from benchmarks.harness import (
    chromium,
    corpus_file,
    median_seconds,
    new_visit,
    optional_file,
    python_source,
    report,
    tokenizer_file,
    with_peak_memory,
)
from explorer.limits import MB
from tests.browser.app import COMMAND, running_app
from tests.chats import judge
from tests.model_files import PROSE
from tests.tokenizer_files import HUB

ROWS = 20_000
LOOP = """
import json, sys
from transformers import AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
print(sum(len(tokenizer.apply_chat_template(json.loads(line)["messages"])["input_ids"]) for line in open(sys.argv[2])))
"""


def conversations(paragraphs: list[str], answer_parts: int, part_chars: int) -> Iterator[list[dict[str, str]]]:
    """One to three exchanges each, of paragraphs drawn at random."""
    rng = random.Random(0)

    def words(parts: int) -> str:
        return "\n".join(each[:part_chars] for each in rng.choices(paragraphs, k=parts))

    while True:
        roles = [("user", 1), ("assistant", answer_parts)] * rng.randint(1, 3)
        yield [{"role": role, "content": words(parts)} for role, parts in roles]


def saved(chats: list[list[dict[str, str]]], path: Path) -> Path:
    path.write_text("".join(json.dumps({"messages": each}, ensure_ascii=False) + "\n" for each in chats), "utf-8")
    return path


def models(folder: Path) -> dict[str, str]:
    """Two real ones, and real templates on tokenizers of other families."""
    found = {"SmolLM2": HUB["smollm2"]}
    if phi := tokenizer_file("phi-3"):
        found["Phi-3"] = str(phi)
    for template, base in (
        ("qwen3_training", "qwen2-style-small"),
        ("gptoss", "falcon"),
        ("gemma3", "llmjp-unigram-bytefallback"),
    ):
        source, file = optional_file("EXPLORER_CHAT_TEMPLATES", f"{template}.jinja"), tokenizer_file(f"{base}.json")
        if source and file:
            judge(source.read_text("utf-8"), file).save_pretrained(folder / template)
            found[f"{template} on {base}"] = str(folder / template)
    return found


def beside_the_loop(name: str, source: str, case: str, path: Path) -> None:
    ours, theirs = explorer.load(source), AutoTokenizer.from_pretrained(source)
    chats = [json.loads(line)["messages"] for line in path.read_bytes().splitlines()]
    explorer.count(ours, chats[:5])
    started = time.perf_counter()
    counts = explorer.count(ours, path).rows.tokens.tolist()
    seconds, started = time.perf_counter() - started, time.perf_counter()
    expected = [len(theirs.apply_chat_template(each)["input_ids"]) for each in chats]
    note = "equal row by row" if counts == expected else "THE COUNTS DIFFER"
    report(
        "count",
        f"{name}, {case}, {path.stat().st_size / MB:.0f} MB",
        seconds,
        ("loop", time.perf_counter() - started),
        note,
    )


def from_a_cold_start(path: Path) -> None:
    run = partial(subprocess.run, check=True, capture_output=True)
    ours = median_seconds(lambda: run([*COMMAND, "count", HUB["smollm2"], path]), 1)
    theirs = median_seconds(lambda: run([sys.executable, "-c", LOOP, HUB["smollm2"], path]), 1)
    report("count command", "SmolLM2, prose and code", ours, ("script", theirs))
    for source in ("demo-chat", HUB["smollm2"]):
        report("chat command", source, median_seconds(partial(run, [*COMMAND, "chat", source, "-m", "user", "Hi"])))


def hundred_megabytes(case: str, chats: Iterator[list[dict[str, str]]], path: Path) -> None:
    with path.open("wb") as file:
        while file.tell() < 100 * MB:
            file.write(json.dumps({"messages": next(chats)}, ensure_ascii=False).encode() + b"\n")
    command = [*COMMAND, "count", HUB["smollm2"], path, "--rows", path.with_suffix(".csv")]
    _, seconds, peak = with_peak_memory(partial(subprocess.run, command, check=True, capture_output=True), False)
    report("count command", f"SmolLM2, 100 MB, {case}", seconds, note=f"at most {peak // MB} MB of memory")


def in_the_app(paragraphs: list[str], path: Path) -> None:
    with running_app(HUB["smollm2"]) as server, chromium() as browser:
        visit = new_visit(browser, server.url).open()
        started = time.perf_counter()
        visit.switch_to("Chat").main.locator(".cells .t").first.wait_for()
        report("Chat page", "SmolLM2, the server's first visit", time.perf_counter() - started)
        for exchanges in (1, 10, 100):
            messages = [
                {"role": role, "content": "\n".join(paragraphs[index * 4 :][:4])[: 100 if exchanges == 1 else 500]}
                for index, role in enumerate(["user", "assistant"] * exchanges)
            ]
            visit.open_text_file(json.dumps(messages).encode()).main.get_by_label(
                f"Message {len(messages)}", exact=True
            ).focus()
            visit.page.wait_for_timeout(1500)
            chars = int(visit.view.get_attribute("data-chars"))
            report("Typing on Chat", f"SmolLM2, {len(messages)} messages, {chars:,} characters", median_of_keys(visit))
        visit.open("dataset").press("Your files", "radio")
        started = time.perf_counter()
        visit.add_files(path).main.get_by_test_id("total").wait_for(timeout=300_000)
        report("Dataset page", "SmolLM2, prose and code, from the upload", time.perf_counter() - started)


def main() -> None:
    english = corpus_file("eng_Latn.txt")
    prose = PROSE + (english.read_text("utf-8").splitlines() if english else [])
    code = [each for each in python_source().split("\n\n") if len(each) > 20]
    mixed = prose * (len(code) // len(prose)) + code
    texts = {"prose and code": (mixed, 3, 600), "short": (mixed, 1, 60)}
    if udhr := corpus_file("udhr.txt"):
        texts["many languages"] = (udhr.read_text("utf-8").splitlines(), 1, 300)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        paths = {
            case: saved(list(islice(conversations(*how), ROWS)), folder / f"{case}.jsonl")
            for case, how in texts.items()
        }
        for model, source in models(folder).items():
            for case, path in paths.items():
                if model == "SmolLM2" or case == "prose and code":
                    beside_the_loop(model, source, case, path)
        from_a_cold_start(paths["prose and code"])
        for case, how in texts.items():
            hundred_megabytes(case, conversations(*how), folder / "large.jsonl")
        in_the_app(prose, paths["prose and code"])


if __name__ == "__main__":
    main()
