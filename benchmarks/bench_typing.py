"""Key press to painted tokens, in Chromium."""

import statistics

from benchmarks.harness import chromium, new_visit, python_source, report, tokenizer_file
from tests.browser.app import Visit, running_app
from tests.tokenizer_files import hub_path

KEYS = " jumps over a lazy dog"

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
    for count, key in enumerate(KEYS, 1):
        visit.page.keyboard.type(key)
        visit.page.wait_for_function("count => latencies.length >= count", arg=count, polling=50)
        visit.page.wait_for_timeout(80)
    return statistics.median(visit.page.evaluate("latencies")) / 1000


def main() -> None:
    files = {name: hub_path(name) for name in ("gpt2", "xlmr", "bert")}
    if llama := tokenizer_file("llama2.json"):
        files["llama2"] = llama
    code = python_source()
    with running_app() as server, chromium() as browser:
        visit = (
            new_visit(browser, server.url).open().upload(*((name, path.read_bytes()) for name, path in files.items()))
        )
        for name in files:
            for size in (200, 10_000, 100_000, *([1_000_000] if name == "gpt2" else [])):
                end, middle = (
                    median_latency(visit.open(tokenizer=name, text="-"), code[:size], caret)
                    for caret in (size, size // 2)
                )
                report(
                    "Typing", f"{name}, {size:,} characters", end, note=f"caret in the middle {middle * 1000:.1f} ms"
                )
        seconds = median_latency(visit.open("compare", tokenizer=list(files), text="-"), code[:10_000], 10_000)
        report("Typing on Compare", f"{len(files)} tokenizers, 10,000 characters", seconds)


if __name__ == "__main__":
    main()
