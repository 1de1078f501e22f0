"""A key press: Python's part on every family, and on to the painted tokens in Chromium."""

import statistics
import sys
from dataclasses import asdict
from itertools import count

import explorer
from benchmarks.corpora import documents
from benchmarks.families import families
from benchmarks.harness import chromium, median_seconds, new_visit, python_source, report
from explorer.views.live import LiveView
from explorer.views.options import Options
from tests.browser.app import Visit, running_app

KEYS = " jumps over a lazy dog"
LONG = 100_000
PAINTED = ("gpt2", "xlmr", "bert", "llama2", "neox-style")

PASTE = """(input, [text, caret]) => {
  input.value = text;
  input.focus();
  input.setSelectionRange(caret, caret);
  input.dispatchEvent(new Event("input", { bubbles: true }));
}"""

# A timer set in an animation frame fires once that frame has been drawn.
RECORD = """(view) => {
  window.latencies = [];
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  new MutationObserver(() => {
    const since = pressed;
    pressed = undefined;
    if (since) requestAnimationFrame(() => setTimeout(() => latencies.push(performance.now() - since)));
  }).observe(view, { attributeFilter: ["data-chars"] });
}"""


def median_latency(visit: Visit, text: str, caret: int) -> float:
    visit.input.evaluate(PASTE, [text, caret])
    visit.page.locator(f"[data-testid=token-view][data-chars='{len(text)}']").last.wait_for()
    visit.page.wait_for_timeout(1000)
    return median_of_keys(visit)


def median_of_keys(visit: Visit) -> float:
    """In whichever field has the focus."""
    visit.views.last.evaluate(RECORD)
    for pressed, key in enumerate(KEYS, 1):
        visit.page.keyboard.type(key)
        visit.page.wait_for_function("count => latencies.length >= count", arg=pressed, polling=50)
        visit.page.wait_for_timeout(80)
    return statistics.median(visit.page.evaluate("latencies")) / 1000


def long_texts() -> dict[str, str]:
    texts = {kind: "\n".join(documents(kind, 4 * LONG)) for kind in ("code", "languages", "chinese")}
    texts["chinese on one line"] = texts["chinese"].replace("\n", "")
    return {kind: text[:LONG] for kind, text in texts.items() if text}


def seconds_in_python(tokenizer: explorer.Tokenizer, text: str) -> float:
    """From the message for a key in the middle of the text to its reply, with all the HTML."""
    view, middle = LiveView(lambda _: tokenizer, lambda *_: None, links=True), len(text) // 2
    message = {"ask": "update", "tokenizers": ["it"], "options": asdict(Options()), "rows": 12, "columns": 90}

    def send(start: int, end: int | None, inserted: str) -> None:
        if error := view.answer(message | {"edit": [start, end, inserted], "position": middle}).get("error"):
            raise SystemExit(error)

    tokenizer.prepare_for_typing()
    send(0, None, text)
    places = count(middle)
    return median_seconds(lambda: send(place := next(places), place, KEYS[place % len(KEYS)]), repeats=9)


def in_python() -> None:
    """Every family, the worst first."""
    texts, cells = long_texts(), []
    for name, path in families().items():
        tokenizer = explorer.load(path)
        cells += [(seconds_in_python(tokenizer, text), f"{name}, {kind}") for kind, text in texts.items()]
    for seconds, case in sorted(cells, reverse=True):
        report("A key press in Python", f"{case}, {LONG:,} characters", seconds)


def painted() -> None:
    files = {name: path for name, path in families().items() if name in PAINTED}
    code, chinese = python_source(), long_texts().get("chinese")
    with running_app() as server, chromium() as browser:
        visit = new_visit(browser, server.url).open()
        visit.upload(*((name, path.read_bytes()) for name, path in files.items()))
        for name in files:
            sizes = (200, 10_000, LONG, *([1_000_000] if name == "gpt2" else []))
            texts = {f"{size:,} characters": code[:size] for size in sizes}
            for case, text in (texts | ({f"{LONG:,} of Chinese": chinese} if chinese else {})).items():
                end, middle = (
                    median_latency(visit.open(tokenizer=name, text="-"), text, caret)
                    for caret in (len(text), len(text) // 2)
                )
                report("Typing", f"{name}, {case}", end, note=f"caret in the middle {middle * 1000:.1f} ms")
        seconds = median_latency(visit.open("compare", tokenizer=list(files), text="-"), code[:10_000], 10_000)
        report("Typing on Compare", f"{len(files)} tokenizers, 10,000 characters", seconds)


if __name__ == "__main__":
    for part in (in_python, painted):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
