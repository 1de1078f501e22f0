"""Training and the lessons: python -m benchmarks.bench_train"""

import time

from playwright.sync_api import expect
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

import explorer
from benchmarks.harness import chromium, corpus_file, median_seconds, new_visit, python_source, report
from explorer.analysis.train.corpora import training_corpora
from explorer.limits import MB
from tests.browser.app import Visit, menu_link, running_app

MERGES = 2000
# Runs in the page, so that the driver's own delay is left out.
STEP_TO_PAINT = """async (button) => {
  const times = [];
  for (let step = 0; step < 60; step++) {
    await new Promise(requestAnimationFrame);
    const started = performance.now();
    button.click();
    await new Promise((painted) => setTimeout(painted));
    times.push(performance.now() - started);
  }
  return times.sort((a, b) => a - b)[30] / 1000;
}"""


def first_bytes(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")


def library_alone(text: str, vocab_size: int) -> None:
    """The merges only: no pair counts, curve or sample."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(vocab_size=vocab_size, initial_alphabet=alphabet, show_progress=False)
    tokenizer.train_from_iterator(text.splitlines(keepends=True), trainer)


def api_case(case: str, text: str, merges: int, pre_tokenizer: str = "words") -> None:
    size, repeats = 256 + merges, 3 if len(text) <= MB else 1
    seconds = median_seconds(lambda: explorer.train(text, size, pre_tokenizer=pre_tokenizer), repeats)
    peer = None
    if pre_tokenizer == "words":
        peer = ("the library's trainer, without counts,", median_seconds(lambda: library_alone(text, size), repeats))
    report("train, API", f"{case}, {merges:,} merges, pre-tokenizer {pre_tokenizer}", seconds, peer)


def api() -> None:
    explorer.train("start a worker", 300)
    code = python_source()
    api_case("100 kB of English", training_corpora()["English prose"], 744)
    api_case("1 MB of code", code[:MB], MERGES)
    api_case("1 MB of code", code[:MB], MERGES, "none")
    api_case(f"{len(code) / MB:.1f} MB of code", code, 20_000)
    if udhr := corpus_file("udhr.txt"):
        text = udhr.read_text("utf-8")
        api_case("1 MB of the UDHR", first_bytes(text, MB), MERGES)
        api_case("1 MB of the UDHR", first_bytes(text, MB), MERGES, "none")
        api_case("the whole UDHR", text, 50_000)


def switch(visit: Visit, title: str, shown: str) -> float:
    visit.switch_to("Segment")
    started = time.perf_counter()
    menu_link(visit.page, title).click()
    visit.page.wait_for_selector(f"[data-testid={shown}]")
    return time.perf_counter() - started


def app(visit: Visit) -> None:
    visit.open()
    for title, shown in (("Lessons", "lesson-question"), ("Train", "training")):
        report(f"{title} page", "first visit", switch(visit, title, shown))
        report(f"{title} page", "warm page switch", sorted(switch(visit, title, shown) for _ in range(5))[2])

    player = visit.settle().page.get_by_test_id("training")
    report("Train page", "one step, to paint", player.get_by_role("button", name="Next").evaluate(STEP_TO_PAINT))

    visit.main.get_by_role("spinbutton").fill(str(256 + MERGES))
    visit.main.get_by_role("combobox", name="Corpus").click()
    visit.page.get_by_role("option", name="Upload files").click()
    file = {"name": "code.txt", "mimeType": "text/plain", "buffer": python_source()[:MB].encode()}
    picker = visit.settle().main.get_by_test_id("stFileUploaderDropzoneInput")
    expect(player).to_have_count(0)
    started = time.perf_counter()
    picker.set_input_files(file)
    visit.page.wait_for_selector(f"text=Merge 1 of {MERGES:,}")
    report("Train page", f"upload 1 MB of code, to {MERGES:,} merges on screen", time.perf_counter() - started)


def main() -> None:
    api()
    with running_app() as server, chromium() as browser:
        app(new_visit(browser, server.url))


if __name__ == "__main__":
    main()
