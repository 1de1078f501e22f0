"""`tokenizer-explorer count`: a dataset's tokens, row by row, with an exit status that can guard a pipeline."""

import sys
from pathlib import Path

import click

from explorer.analysis.dataset.counters import Counters
from explorer.analysis.dataset.counting import count_with
from explorer.analysis.dataset.lengths import MOST_LENGTH
from explorer.analysis.dataset.result import Count
from explorer.cli.corpora import column_hint, shown_progress
from explorer.cli.findings import finding_lines
from explorer.cli.sources import Loader, source_options
from explorer.cli.templates import fails, template_hint, template_options
from explorer.cli.terminal import json_option, print_json, print_lines, verbose_option
from explorer.corpus.conversations import Schemas
from explorer.corpus.folders import listing_of
from explorer.corpus.sources import Paths
from explorer.errors import ExplorerError
from explorer.outputs import Output
from explorer.paths import user_path
from explorer.terminal import harmless
from explorer.views.dataset.exports import count_record, rows_csv
from explorer.views.dataset.wording import cutoff_phrases, length_figures, row_names, total_phrases
from explorer.views.marks import label
from explorer.views.tables import csv_bytes

_MOST_ROWS_NAMED = 10
_MOST_TOKENS_NAMED = 8
_GROUP_WORDS = {"commonest": "used", "rare": "of them rarely", "never": "never used"}
# How each table begins, by which an earlier one is known.
_FIRST_COLUMNS = {"rows": ["file", "row", "tokens"], "uses": ["id", "piece", "text", "uses"]}


@click.command("count")
@click.argument("source")
@click.argument("paths", metavar="CORPUS...", nargs=-1)
@click.option("-c", "--corpus", metavar="PATH", multiple=True, help="The same as CORPUS.")
@click.option("--column", metavar="NAME", help="The column that holds the text or the conversation.")
@click.option(
    "--max-length", type=click.IntRange(1, MOST_LENGTH), metavar="N", help="By default, the model's context length."
)
@click.option(
    "--special-tokens/--no-special-tokens",
    default=True,
    help="Add the post-processor's tokens to texts.  [default: on]",
)
@click.option(
    "--whole-files/--lines", default=None, help="What a text file's document is. By default, only code is whole."
)
@click.option("--rows", metavar="FILE", help="Write each row's count and findings, as .csv or .parquet.")
@click.option("--uses", metavar="FILE", help="Write each token's uses, as .csv or .parquet.")
@template_options
@source_options
@json_option
@verbose_option
def command(
    load: Loader,
    source: str,
    paths: tuple[str, ...],
    corpus: tuple[str, ...],
    column: str | None,
    max_length: int | None,
    special_tokens: bool,
    whole_files: bool | None,
    rows: str | None,
    uses: str | None,
    template: str | None,
    tools: Schemas | None,
    variables: dict[str, object],
    fail_on: set[str],
    as_json: bool,
) -> None:
    """Count a dataset's tokens, and find the rows that would go wrong.

    A CORPUS is a file, a folder or a pattern, of any size. Conversations go through the chat template.

    \b
    Examples:
      tokenizer-explorer count demo-chat chats
      tokenizer-explorer count my-model train.jsonl --max-length 4096 --rows rows.csv
      tokenizer-explorer count my-model data/ --fail-on findings
    """
    if not (given := Paths([*paths, *corpus])):
        raise click.UsageError("Give a corpus: a file, a folder or a pattern.")
    wanted = {name: user_path(path) for name, path in (("rows", rows), ("uses", uses)) if path}
    outputs = {name: _output(path, name, given) for name, path in wanted.items()}
    if len({path.resolve() for path in wanted.values()}) < len(wanted):
        raise click.UsageError("Give --rows and --uses different files.")
    tokenizer = load(source)
    if "too-long" in fail_on and not (max_length or tokenizer.outline.config.context_length):
        raise ExplorerError(f"{tokenizer.name} states no context length, so no row is overlong.", "Give --max-length.")
    with shown_progress() as progress, column_hint(), template_hint():
        counters = Counters(tokenizer, special_tokens, template, tools, variables)
        counted = count_with(counters, given, column, whole_files, max_length, progress)
    for name, output in outputs.items():
        output.write(_table_bytes(counted, name, output.path))
    if as_json:
        print_json(count_record(counted))
    else:
        print_lines(report_lines(counted))
    sys.exit(int(fails(fail_on, counted.findings, [each for each in counted.findings if len(each.places)])))


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _output(path: Path, name: str, corpus: Paths) -> Output:
    def is_earlier(found: Path) -> bool:
        with found.open("rb") as file:
            start = file.read(100)
        if not start.startswith(b"PAR1"):
            return start.startswith(",".join(f'"{each}"' for each in _FIRST_COLUMNS[name]).encode("utf-8-sig"))
        import pyarrow.parquet as pq

        return bool(pq.read_schema(found).names[: len(_FIRST_COLUMNS[name])] == _FIRST_COLUMNS[name])

    if path.suffix.lower() not in (".csv", ".parquet") and (path.is_file() or not path.exists()):
        raise ExplorerError(f"--{name} writes CSV or Parquet.", "End the file's name in .csv or .parquet.")
    inputs = [file for each in corpus for file in listing_of(each).files.values()] if path.is_file() else []
    return Output(path, f"table of {name}", inputs, is_earlier)


def _table_bytes(counted: Count, name: str, path: Path) -> bytes:
    if _is_parquet(path):
        return (counted.rows if name == "rows" else counted.uses).to_parquet(index=False)
    return rows_csv(counted) if name == "rows" else csv_bytes(counted.uses)


def report_lines(counted: Count) -> list[str]:
    groups = counted.token_uses.groups
    commonest = (f"{label(entry.text, 24)} ×{uses:,}" for entry, uses in groups["commonest"].shown[:_MOST_TOKENS_NAMED])
    facts = {
        "Lengths": ", ".join(f"{name} {value}" for name, value in length_figures(counted).items()),
        f"At {counted.max_length or 0:,} tokens": ", ".join(cutoff_phrases(counted)),
        "Commonest": "  ".join(commonest),
        "Vocabulary": ", ".join(f"{len(groups[name].ids):,} {words}" for name, words in _GROUP_WORDS.items()),
    }
    lines = [click.style(", ".join(total_phrases(counted)), bold=True), harmless(str(counted.read))]
    lines += [harmless(f"{name}: {value}") for name, value in facts.items() if value]
    lines += [*map(harmless, filter(None, [counted.caveat])), ""]
    for finding in counted.findings:
        names = row_names(counted, counted.locate(finding.places[:_MOST_ROWS_NAMED]))
        more = len(finding.places) - len(names)
        lines += finding_lines(finding, ", ".join(names) + (f" and {more:,} more" if more else ""))
    return lines[:-1] if counted.findings else [*lines, "No row has a problem."]
