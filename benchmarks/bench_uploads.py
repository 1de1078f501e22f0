"""Memory over 200 different uploads in a row."""

import time

from benchmarks.bench_class import memory
from benchmarks.harness import chromium, new_visit, report
from explorer.limits import MB
from tests.browser.app import Server, running_app
from tests.tokenizer_files import hub_path


def many_uploads(server: Server) -> None:
    config, used = hub_path("gpt2").read_bytes(), []
    with chromium() as browser:
        visit, started = new_visit(browser, server.url).open(), time.perf_counter()
        for number in range(200):
            visit.upload((f"{number}.json", config + b" " * number))
            visit.sidebar.get_by_text("Remove this tokenizer").dispatch_event("click")
            used.append(memory(server) // MB)
            visit.settle()
    peaks = ", ".join(f"{max(used[start : start + 50]):,}" for start in range(0, 200, 50))
    seconds = (time.perf_counter() - started) / 200
    report(
        "200 different uploads", "GPT-2's size, each uploaded and removed", seconds, note=f"peak MB by fifties: {peaks}"
    )


if __name__ == "__main__":
    with running_app() as app:
        many_uploads(app)
