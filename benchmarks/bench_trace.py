"""Tracing, the pipeline, first merges and the merge table, through the API and the app.

`python -m benchmarks.trace_parity` is the long run over udhr.txt.
"""

import itertools
import random
import string
import time

from playwright.sync_api import expect

import explorer
from benchmarks.harness import chromium, median_seconds, new_visit, python_source, report, tokenizer_file
from explorer.analysis.trace.first_merges import first_merges
from explorer.analysis.trace.merge_listing import merge_table
from explorer.analysis.trace.passage import passage_count
from tests import tokenizer_files
from tests.browser.app import menu_link, running_app

SENTENCE = "A language model reads tokens, not words, and hippopotamus falls into pieces."
WORD = "".join(random.Random(0).choices("etaoinshr", k=100_000))
CODE = python_source()


def many_merges() -> bytes:
    """A BPE with 250,000 merges, each of which adds a letter to a shorter piece."""
    spelled = (map("".join, itertools.product(string.ascii_lowercase, repeat=length)) for length in range(1, 5))
    pieces = list(itertools.islice(itertools.chain.from_iterable(spelled), 250_026))
    return tokenizer_files.tokenizer_file(
        tokenizer_files.bpe(pieces, [(piece[:-1], piece[-1]) for piece in pieces[26:]])
    )


def api() -> None:
    paths = {name: tokenizer_files.hub_path(name) for name in ("gpt2", "bert", "xlmr")}
    texts = {
        "a sentence": SENTENCE,
        "a 10,000-character word": WORD[:10_000],
        "a 100,000-character word": WORD,
        "100,000 characters of code": CODE[:100_000],
    }
    for name, path in (paths | {"llama2": tokenizer_file("llama2.json")}).items():
        if path is None:
            continue
        tokenizer = explorer.load(path)
        report("trace", f"{name}, first call", median_seconds(lambda t=tokenizer: explorer.trace(t, SENTENCE), 1))
        for case, text in texts.items():
            report("trace", f"{name}, {case}", median_seconds(lambda t=tokenizer, x=text: explorer.trace(t, x)))
        for text in (SENTENCE, CODE[:100_000]):
            seconds = median_seconds(lambda t=tokenizer, x=text: explorer.pipeline(t, x))
            report("pipeline", f"{name}, {len(text):,} characters", seconds)

    gpt2 = explorer.load(paths["gpt2"])
    for text in (SENTENCE, CODE[:100_000]):
        case, result = f"gpt2, {len(text):,} characters", first_merges(gpt2, text)
        report("First N merges, every N", case, median_seconds(lambda x=text: first_merges(gpt2, x)))
        report("First N merges, another N", case, median_seconds(lambda r=result: r.at(1000)))

    large = explorer.load(many_merges())
    report("Merge table", "250,000 merges, first search", median_seconds(lambda: merge_table(large, "the", 0, 500), 1))
    for query in ("", "the", "e"):
        seconds = median_seconds(lambda q=query: merge_table(large, q, 0, 500))
        report("Merge table", f"250,000 merges, search for {query!r}", seconds)


def app() -> None:
    with running_app(tokenizer_files.hub_path("gpt2")) as server, chromium() as browser:
        visit = new_visit(browser, server.url).open("merges", text=SENTENCE)
        page, hooks = visit.page, {"Pipeline": "pipeline", "Merges": "pieces"}
        times: dict[str, list[float]] = {title: [] for title in hooks}
        for title in [*hooks] * 5:
            times[title].append(menu_link(page, title).evaluate(_SWITCH, hooks[title]) / 1000)
        for title, seconds in times.items():
            report("Page switch, warm", f"{title}, gpt2", sorted(seconds)[2])

        for case, text in {"a 10,000-character word": WORD[:10_000], "1,000,000 characters": CODE[:1_000_000]}.items():
            visit.input.evaluate(_PASTE, text)
            started = time.perf_counter()
            expect(visit.main).to_contain_text(f"of {passage_count(text):,}:", timeout=60_000)
            visit.settle()
            report(
                "Merges page", f"gpt2, paste of {case} to steps", time.perf_counter() - started, note="with the pause"
            )
        page.get_by_role("button", name="Whole passage").click()
        report("Stepper", "one step of a whole passage", page.get_by_test_id("stepper").evaluate(_STEPS) / 1000)


_PASTE = "(box, text) => { box.value = text; box.dispatchEvent(new Event('input')); }"
_SWITCH = """async (link, hook) => {
  const holds = (element) => element.shadowRoot?.querySelector(`[data-testid=${hook}]`);
  const shown = () => [...document.querySelectorAll("*")].some(holds);
  const started = performance.now();
  link.click();
  while (!shown()) await new Promise(requestAnimationFrame);
  const elapsed = performance.now() - started;
  await new Promise((resolve) => setTimeout(resolve, 500));
  return elapsed;
}"""
_STEPS = """(stepper) => {
  const started = performance.now();
  for (let step = 0; step < 50; step++) stepper.querySelector("[data-move=next]").click(), stepper.offsetHeight;
  return (performance.now() - started) / 50;
}"""

if __name__ == "__main__":
    api()
    app()
