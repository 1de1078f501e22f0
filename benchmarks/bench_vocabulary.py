"""`explorer.vocabulary` and `explorer.check` through the API, the command line and the app, beside toksight."""

import subprocess
import time
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from statistics import median

import pandas  # noqa: F401  (imported now, so that no figure includes it)
import pyarrow.compute  # noqa: F401

import explorer
from benchmarks.harness import chromium, median_seconds, new_visit, report
from explorer.analysis.vocabulary.records import Query
from tests.browser.app import COMMAND, menu_link, running_app
from tests.tokenizer_files import bundled_path, hub_path, reference

_copies = count(1)
_SEARCHES = ["tion", "ing", "The", "e", "12"]
# Milliseconds from the last key to the first change in the table. It includes the search box's pause.
_AWAIT_TABLE = """box => {
  const table = [...document.querySelectorAll("*")].find((each) => each.shadowRoot?.querySelector(".rows")).shadowRoot;
  window.answered = new Promise((resolve) => box.addEventListener("input", () => {
    const typed = performance.now();
    new MutationObserver(() => resolve(performance.now() - typed)).observe(table, { childList: true, subtree: true });
  }, { once: true }));
}"""


def first_call_seconds(path: Path, work) -> float:
    """Workers remember their results, so each run gets a file that differs by trailing spaces."""
    times = []
    for _ in range(3):
        tokenizer = explorer.load(path.read_bytes() + b" " * next(_copies))
        times.append(median_seconds(lambda tokenizer=tokenizer: work(tokenizer), repeats=1))
    return median(times)


def toksight_seconds(path: Path) -> dict[str, tuple[str, float]]:
    if not find_spec("toksight"):
        return {}
    from toksight.audit import audit
    from toksight.loader import wrap_custom
    from toksight.stats import vocab_stats

    library = reference(path)
    wrapped = wrap_custom(
        path.stem, lambda text: library.encode(text, add_special_tokens=False).ids, library.decode, library.get_vocab()
    )
    return {
        work.__name__: (f"toksight {work.__name__}", median_seconds(lambda work=work: work(wrapped), repeats=1))
        for work in (vocab_stats, audit)
    }


def api_and_command(name: str, path: Path) -> None:
    peer = toksight_seconds(path)
    report("vocabulary", name, first_call_seconds(path, explorer.vocabulary), peer.get("vocab_stats"))
    report("vocabulary, with .tokens", name, first_call_seconds(path, lambda each: explorer.vocabulary(each).tokens))
    report("check", name, first_call_seconds(path, explorer.check), peer.get("audit"))
    vocabulary = explorer.vocabulary(path)
    for query in (Query("tion"), Query(r"^ \p{Lu}.*ing$", "regex")):
        seconds = median_seconds(lambda query=query: vocabulary.find(query, 0, 50), repeats=5)
        report(f"search by {query.mode}", name, seconds)
    command = [*COMMAND, "check", str(path), "--json"]
    report("check command, with loading", name, median_seconds(lambda: subprocess.run(command, capture_output=True)))


def app(paths: dict[str, Path]) -> None:
    with running_app(*paths.values()) as server, chromium() as browser:
        visit = new_visit(browser, server.url).open()
        shown = {
            "Vocabulary": [
                visit.page.get_by_test_id("token-card"),
                visit.main.get_by_test_id("chart").nth(2).locator("[data-tip]").first,
            ],
            "Health": [visit.page.get_by_test_id("verdict")],
        }

        def seconds_to_show(page: str) -> float:
            visit.switch_to("Segment")
            started = time.perf_counter()
            menu_link(visit.page, page).click()
            for part in shown[page]:
                part.wait_for(state="attached")
            return time.perf_counter() - started

        for number, name in enumerate(paths):
            visit.switch_to("Segment").sidebar.get_by_role("combobox").first.click()
            visit.page.get_by_role("option").nth(number).click()
            for page in shown:
                note = "the first use since the app started" * (number == 0)
                report(f"{page} page, first visit", name, seconds_to_show(page), note=note)
                report(f"{page} page, warm", name, median(seconds_to_show(page) for _ in range(3)))
            seconds_to_show("Vocabulary")
            box, times = visit.main.get_by_label("Search", exact=True), []
            for wanted in _SEARCHES:
                visit.settle()
                box.evaluate(_AWAIT_TABLE)
                box.fill(wanted)
                times.append(visit.page.evaluate("window.answered") / 1000)
            report("Vocabulary page, key to results", name, median(times))


if __name__ == "__main__":
    files = {"demo-bpe": bundled_path("demo-bpe"), "GPT-2": hub_path("gpt2"), "XLM-R": hub_path("xlmr")}
    for each in files.items():
        api_and_command(*each)
    app(files)
