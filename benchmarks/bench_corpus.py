"""Overlap, languages and the report, through API, command line and app."""

import subprocess
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

import pandas  # noqa: F401  (imported now, so that no figure includes it)

import explorer
from benchmarks.harness import chromium, median_seconds, new_visit, python_source, report
from explorer.analysis.corpus import premiums
from explorer.corpus.folders import ALL_SAMPLES
from explorer.views.compare.report import report_html
from tests.browser.app import COMMAND, running_app
from tests.tokenizer_files import hub_path

_copies = count(1)
once = partial(median_seconds, repeats=1)


def fresh(name: str) -> explorer.Tokenizer:
    """Workers and the library remember things, so each run loads a file that differs by trailing spaces."""
    return explorer.load(hub_path(name).read_bytes() + b" " * next(_copies), name)


def api() -> None:
    for feature, work in {
        "measure, four samples": lambda pair: explorer.measure(pair, ALL_SAMPLES).summary,
        "premiums, bundled passage": lambda pair: premiums(pair).summary,
        "overlap, with .shared": lambda pair: explorer.overlap(*pair).shared,
        "report": lambda pair: report_html(pair, "Hello world"),
    }.items():
        report(feature, "gpt2 and xlmr", once(partial(work, [fresh("gpt2"), fresh("xlmr")])))
    pair = [fresh("gpt2"), fresh("roberta")]
    report("changes between versions", "gpt2 and roberta", once(lambda: explorer.overlap(*pair).changes))


def command_and_app(code: Path) -> None:
    paths = [hub_path("gpt2"), hub_path("t5")]
    for case, options in {"a short text": ["-t", "Hello world"], "Python source": ["-c", code]}.items():
        run = partial(subprocess.run, [*COMMAND, "compare", *paths, *options], capture_output=True, check=True)
        report("compare command", f"gpt2 and t5, {case}", median_seconds(run))

    with running_app(*paths) as server, chromium() as browser:
        visit = new_visit(browser, server.url).open("compare")

        def show(section: str, table: str) -> None:
            visit.main.get_by_role("tab", name=section).click()
            visit.page.get_by_test_id(table).wait_for()

        for state in ("first time", "again"):
            for section in [("Vocabulary", "overlap-matrix"), ("Corpus", "corpus-summary"), ("Languages", "premiums")]:
                report(f"Compare page, {section[0]}", f"gpt2 and t5, {state}", once(partial(show, *section)))
                visit.settle()

        def upload() -> None:
            visit.main.locator("input[type=file]").set_input_files(code)
            visit.page.get_by_test_id("corpus-summary").get_by_text(code.name, exact=True).wait_for()

        show("Corpus", "corpus-summary")
        visit.main.get_by_role("radio", name="Your files").click()
        visit.settle()
        report("Compare page, upload to figures", "gpt2 and t5, Python source", once(upload))


def main() -> None:
    api()
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder, "source.txt")
        code.write_text(python_source(), "utf-8")
        command_and_app(code)


if __name__ == "__main__":
    main()
