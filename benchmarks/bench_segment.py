"""Starting up, loading and segmenting, through the API, the command line and the app."""

import subprocess
import sys
import time
from functools import partial

import explorer
from benchmarks.harness import chromium, median_seconds, new_visit, python_source, report
from explorer.ui.navigation import PAGES
from tests.browser.app import COMMAND, menu_link, running_app
from tests.tokenizer_files import hub_path, reference

# From the click to the first frame after the page's script has finished.
SWITCH = """async (link) => {
  const app = document.querySelector("[data-testid=stApp]");
  const state = (wanted) => new Promise((resolve) => {
    const watcher = new MutationObserver(() => {
      if (app.dataset.testScriptState === wanted) resolve(watcher.disconnect());
    });
    watcher.observe(app, { attributes: true });
  });
  const started = performance.now();
  const finished = state("notRunning");
  link.click();
  await finished;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return (performance.now() - started) / 1000;
}"""


def process_seconds(*command: object, stdin: str = "") -> float:
    run = partial(subprocess.run, list(map(str, command)), input=stdin.encode(), capture_output=True, check=True)
    return median_seconds(run, 5)


def api(code: str) -> None:
    report("`import explorer`", "with Python's own start", process_seconds(sys.executable, "-c", "import explorer"))
    explorer.load("protein")
    for name in ("gpt2", "xlmr"):
        data, library = hub_path(name).read_bytes(), reference(hub_path(name))
        copies = iter(data + b" " * count for count in range(3))  # each is new to the workers
        loading = median_seconds(lambda copies=copies: explorer.load(next(copies)))
        report("`load`", name, loading, ("bare library", median_seconds(partial(reference, data))))
        tokenizer = explorer.load(data)
        for size in (200, 100_000, 1_000_000):
            text = code[:size]
            ours = median_seconds(partial(explorer.segment, tokenizer, text), 5)
            bare = median_seconds(lambda library=library, text=text: library.encode(text).offsets, 5)
            report("`segment`", f"{name}, {size:,} characters", ours, ("bare library", bare))


def command_line(code: str) -> None:
    for size in (200, 1_000_000):
        seconds = process_seconds(*COMMAND, "segment", hub_path("gpt2"), stdin=code[:size])
        report("`segment` command", f"gpt2, {size:,} characters", seconds)


def app() -> None:
    with chromium() as browser:
        started = time.perf_counter()
        with running_app() as server:
            visit = new_visit(browser, server.url)
            visit.page.goto(server.url, wait_until="commit")
            visit.page.locator("[data-testid=token-view][data-count]").wait_for()
            report("Cold start", "command to first tokens", time.perf_counter() - started)
            for name in ("demo-bpe", "gpt2"):
                if name == "gpt2":
                    visit.upload((name, hub_path(name).read_bytes()))
                times: dict[str, list[float]] = {}
                for page in [*list(PAGES)[1:], "segment"] * 4:
                    link = menu_link(visit.page, page.capitalize())
                    times.setdefault(page, []).append(link.evaluate(SWITCH))
                    visit.page.wait_for_timeout(600)
                warm = {page: sorted(seconds[1:])[1] for page, seconds in times.items()}
                each = ", ".join(f"{page} {seconds * 1000:.0f}" for page, seconds in warm.items())
                report("Warm page switch", f"{name}, slowest page", max(warm.values()), note=each)


if __name__ == "__main__":
    source = python_source()
    app()
    command_line(source)
    api(source)
