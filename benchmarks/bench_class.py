"""A class on one server: 30 typists, while one visitor uploads broken files and another measures a corpus.

Then one visitor's Pipeline page, while another keeps a slow tokenizer at work from three tabs.
"""

import asyncio
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import time
from bisect import bisect
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from websockets.asyncio.client import connect

from benchmarks.harness import chromium, median_seconds, new_visit, python_source, report
from explorer.limits import MB
from tests.browser.app import Server, Visit, running_app
from tests.tokenizer_files import SLOW_REGEX_FILE, SLOW_REGEX_TEXT, hub_path

TYPISTS, KEYS_PER_SECOND, SECONDS = 30, 5, 60
NAMES = ("gpt2", "bert", "xlmr")
# The box is hidden, since laying out its text would take the server's cores.
KEEP_CHANGING = """(input, text) => {
  input.hidden = true;
  const change = () => {
    input.value = text = text.slice(1);
    input.dispatchEvent(new Event("input"));
  };
  change();
  setInterval(change, 4000);
}"""


def named_copies(folder: str, names: tuple[str, ...]) -> list[Path]:
    return [shutil.copy(hub_path(name), Path(folder, f"{name}.json")) for name in names]


def memory(server: Server) -> int:
    total = 0
    for process in [server.process, *server.process.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def first_message(visit: Visit) -> dict:
    """Open the app, and keep what its text box sends. The tab outlives the tab, as it does for a reload."""
    sent: list[str] = []
    visit.page.on(
        "websocket", lambda socket: "typing" in socket.url and socket.on("framesent", lambda m: sent.append(m))
    )
    visit.open().page.locator("[data-testid=token-view][data-count]").wait_for()
    visit.page.context.close()
    return json.loads(sent[0])


async def typist(url: str, message: dict, text: str, times: list[float], errors: list[str]) -> None:
    async with connect(url.replace("http", "ws") + "/typing", proxy=None, max_size=None) as socket:

        async def ask(**changes: object) -> None:
            await socket.send(json.dumps(message | changes))
            reply = json.loads(await socket.recv())
            if "error" in reply or reply["panels"][0]["count"] is None:
                errors.append(str(reply)[:200])

        await ask(edit=[0, None, text[:200]])
        start, position = time.perf_counter() + random.random(), 200
        presses = [start + number / KEYS_PER_SECOND for number in range(KEYS_PER_SECOND * SECONDS)]
        while presses:
            await asyncio.sleep(presses[0] - time.perf_counter())
            # As in the browser, keys pressed during the last wait travel together. Each is timed from its own press.
            keys = max(bisect(presses, time.perf_counter()), 1)
            await ask(edit=[position, position, text[position : position + keys]], position=position)
            times += [time.perf_counter() - pressed for pressed in presses[:keys]]
            presses, position = presses[keys:], position + keys


async def lesson(server: Server, messages: list[dict]) -> None:
    sys.setswitchinterval(0.0005)  # or the thread that reads memory would hold up the typists' own clock
    code, times, errors, peak = python_source(), [], [], 0
    typing = asyncio.gather(
        *(typist(server.url, message, code[5000 * n :], times, errors) for n, message in enumerate(messages))
    )
    while not typing.done():
        peak = max(peak, await asyncio.to_thread(memory, server))
        await asyncio.sleep(0.25)
    await typing
    note = f"median {statistics.median(times) * 1000:.1f} ms, {len(errors)} errors, peak {peak / MB:,.0f} MB in all"
    report("A class", f"{TYPISTS} typists, 95th percentile", statistics.quantiles(times, n=20)[-1], note=note)


def nuisance(role: str, url: str) -> None:
    """One visitor in a real browser, who says when they are ready and keeps going for the lesson's length."""
    if hasattr(os, "nice"):
        os.nice(10)  # in a real class, their browser would not be using the server's cores
    with chromium() as browser:
        visit, rounds = new_visit(browser, url), 0
        if role == "uploader":
            files = sorted(Path(os.environ.get("EXPLORER_TEST_TOKENIZERS", "fixtures")).glob("broken/*.json"))
            # Those that get furthest go first, since a minute is too short for all.
            files.sort(key=lambda path: not path.name.startswith(("replace", "regex", "id-", "pad-", "unigram-2")))
            visit.open(text="a" * 26 + "b abc ab")
        else:
            visit.open("compare", tokenizer=NAMES[:2])
            visit.main.get_by_role("tab", name="Corpus").click()
            visit.main.get_by_role("radio", name="Your files").click()
            corpus = python_source().encode()
        print("ready", flush=True)
        deadline = time.monotonic() + SECONDS
        while time.monotonic() < deadline:
            if role == "uploader" and files:
                visit.upload(files[rounds % len(files)]).page.wait_for_timeout(300)
                visit.sidebar.get_by_text("Remove this tokenizer").dispatch_event("click")
            elif role == "measurer":
                visit.settle().add_files(("code.txt", corpus + b"#" * rounds))
                visit.page.get_by_test_id("corpus-summary").get_by_text("code.txt").first.wait_for()
                visit.main.get_by_role("button", name="Remove", exact=True).click()
            visit.settle()
            rounds += 1
        print(rounds, flush=True)


def beside_a_slow_visitor() -> None:
    with running_app() as server, chromium() as browser:
        other, numbers = new_visit(browser, server.url).open("pipeline"), count()

        def open_pipeline() -> None:
            word = f"word{next(numbers)}"
            other.page.goto(f"{server.url}/pipeline?text={word}")
            other.page.get_by_test_id("stage").last.get_by_text(word).wait_for()

        alone = median_seconds(open_pipeline, 7)
        slow = new_visit(browser, server.url).open().upload(("slow.json", SLOW_REGEX_FILE))
        tabs = [Visit(slow.page.context.new_page(), server.url).open("pipeline") for _ in range(3)]
        for number, tab in enumerate(tabs):
            tab.input.evaluate(KEEP_CHANGING, SLOW_REGEX_TEXT[number:])
        time.sleep(3)
        times = [median_seconds(open_pipeline, 1) for _ in range(15)]
        note = f"slowest of 15 {max(times):.2f} s; alone {alone:.2f} s"
        report(
            "A class", "Pipeline from a link, beside a slow regex in three tabs", statistics.median(times), note=note
        )


def typing_class() -> None:
    with TemporaryDirectory() as folder, running_app(*named_copies(folder, NAMES)) as server:
        with chromium() as browser:
            messages = [first_message(new_visit(browser, server.url)) for _ in range(TYPISTS)]
        messages = [message | {"tokenizers": [NAMES[n % len(NAMES)]]} for n, message in enumerate(messages)]
        command = [sys.executable, "-m", "benchmarks.bench_class"]
        others = [
            subprocess.Popen([*command, role, server.url], stdout=subprocess.PIPE, text=True)
            for role in ("uploader", "measurer")
        ]
        for other in others:
            other.stdout.readline()
        asyncio.run(lesson(server, messages))
        uploads, corpora = (int(other.communicate()[0]) for other in others)
        print(f"| | meanwhile {uploads} broken files were uploaded and {corpora} corpora of 4.7 MB measured | | |")


def main() -> None:
    typing_class()
    beside_a_slow_visitor()


if __name__ == "__main__":
    nuisance(*sys.argv[1:]) if sys.argv[1:] else main()
