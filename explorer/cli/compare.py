"""`tokenizer-explorer compare`: several tokenizers on a text, a corpus, their vocabularies or across languages."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from explorer.analysis.comparison.result import compare
from explorer.analysis.corpus import premiums
from explorer.analysis.corpus.measuring import measure
from explorer.analysis.overlap import overlaps
from explorer.cli.compare_output import Findings, print_findings
from explorer.cli.corpora import column_hint, shown_progress
from explorer.cli.segment import print_caveats, read_text
from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import json_option, print_json, verbose_option
from explorer.corpus.folders import listing_of, sample_files
from explorer.corpus.reading import SAMPLES
from explorer.corpus.sources import Paths
from explorer.errors import ExplorerError
from explorer.outputs import Output
from explorer.paths import user_path
from explorer.terminal import harmless
from explorer.tokenizer.files import UnansweredError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load_all


@click.command("compare")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("-t", "--text", metavar="TEXT", help="Show this text side by side; - reads standard input.")
@click.option(
    "-c",
    "--corpus",
    metavar="PATH",
    multiple=True,
    help="Measure a text, JSON, CSV, TSV, Parquet or Arrow file, compressed or not; a folder; a pattern such as "
    f"'data/*.jsonl'; or a sample ({', '.join(SAMPLES)}). Can be repeated.",
)
@click.option("--column", metavar="NAME", help="The column that holds the text; translation.en is a nested one.")
@click.option("--whole-files", is_flag=True, help="Take a text file as one document, instead of one a line.")
@click.option(
    "--by-file/--together",
    default=None,
    help="Measure each file by itself, or all as one corpus.  [default: by file, unless they form a tree or are many]",
)
@click.option("--vocabulary", is_flag=True, help="Show vocabulary overlap and, for two tokenizers, what changed.")
@click.option("--languages", is_flag=True, help="Show premiums on the bundled, model-translated passage.")
@click.option("--parallel", metavar="PATH", multiple=True, help="Show premiums on these files, one a language.")
@click.option("--base", metavar="NAME", help="The language or file that premiums are over.  [default: English]")
@click.option("--html", type=click.Path(dir_okay=False, path_type=Path), help="Also write the whole report here.")
@source_options
@json_option
@verbose_option
def command(
    load: Loader,
    sources: tuple[str, ...],
    text: str | None,
    corpus: tuple[str, ...],
    column: str | None,
    whole_files: bool,
    by_file: bool | None,
    vocabulary: bool,
    languages: bool,
    parallel: tuple[str, ...],
    base: str | None,
    html: Path | None,
    as_json: bool,
) -> None:
    """Compare tokenizers on a text, on corpus files, by vocabulary or across languages.

    With none of these named, it takes a text that is piped in, or else the bundled samples. A tokenizer that loses
    text is never named the winner. Progress goes to standard error.

    \b
    Examples:
      tokenizer-explorer compare demo-bpe demo-unigram --text "Hello world"
      tokenizer-explorer compare a.json b.json -c wiki.txt -c chats.csv --html report.html
      tokenizer-explorer compare old.json new.json --vocabulary --json
    """
    tokenizers = _load(load, sources)
    report = html and _report_output(html, tokenizers, [*corpus, *parallel])
    files: Sequence[Any] = Paths(corpus)
    languages = languages or bool(parallel or base)
    if text is not None:
        text = read_text(text)
    elif not (corpus or vocabulary or languages):
        text = None if sys.stdin.isatty() else read_text(None) or None
        files = () if text else sample_files()

    found = Findings(None if text is None else compare(tokenizers, text), overlaps(tokenizers) if vocabulary else None)
    with shown_progress() as progress, column_hint():
        if files:
            found.corpus = measure(
                tokenizers, files, column=column, whole_files=whole_files, by_file=by_file, progress=progress
            )
        if languages:
            found.languages = premiums(tokenizers, Paths(parallel) or None, base, column=column, progress=progress)
    if as_json:
        print_json(found.record())
    else:
        print_findings(found)
    for each in found.text.segmentations if found.text else ():
        print_caveats(each, f"{each.tokenizer.name}: ")
    if report:
        _write_report(report, tokenizers, text, found)


def _load(load: Loader, sources: tuple[str, ...]) -> list[Tokenizer]:
    loaded = [load(source) for source in sources[:-1]]
    try:
        return load_all([*loaded, load(sources[-1])])
    except ExplorerError as error:
        if (
            loaded
            and not sources[-1].endswith((".json", ".model", ".gguf", ".tiktoken", ".zip"))
            and not isinstance(error, UnansweredError)
        ):
            remedy = "A text goes after --text, and a corpus after --corpus."
            raise ExplorerError(error.cause, remedy, error.subject) from None
        raise


def _report_output(path: Path, tokenizers: list[Tokenizer], corpora: list[str]) -> Output:
    from explorer.views.compare.report import is_report  # slow to import

    inputs = [tokenizer.path for tokenizer in tokenizers if tokenizer.path]
    inputs += [file for each in corpora for file in listing_of(each).files.values()]
    return Output(user_path(path), "report", [*inputs, Path("/dev/stdin")], is_report)


def _write_report(report: Output, tokenizers: list[Tokenizer], text: str | None, found: Findings) -> None:
    from explorer.views.compare.report import report_html

    report.write(report_html(tokenizers, text, corpus=found.corpus, languages=found.languages).encode())
    click.echo(f"Wrote {harmless(str(report.path))}", err=True)
