"""`tokenizer-explorer verify`: whether two tokenizers are the same, with an exit status that can guard a conversion."""

import sys
from typing import Any

import click

from explorer.analysis.verification.records import Example
from explorer.analysis.verification.result import Verification, verify
from explorer.cli.corpora import column_hint, shown_progress
from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import json_option, print_json, print_lines, verbose_option
from explorer.corpus.sources import Paths
from explorer.terminal import harmless
from explorer.tokenizer.second_opinion import via_transformers
from explorer.wording import clipped, quote

_MOST_EXAMPLES = 3


@click.command("verify")
@click.argument("first")
@click.argument("second", required=False)
@click.option(
    "-c", "--corpus", metavar="PATH", multiple=True, help="Also try this file, folder or pattern. Can be repeated."
)
@click.option("--column", metavar="NAME", help="The corpus's column that holds the text.")
@click.option("--whole-files", is_flag=True, help="Take a text file as one document, instead of one a line.")
@source_options
@json_option
@verbose_option
def command(
    load: Loader,
    first: str,
    second: str | None,
    corpus: tuple[str, ...],
    column: str | None,
    whole_files: bool,
    as_json: bool,
) -> None:
    """Find out whether two tokenizers give the same ids, and decode them alike.

    With no SECOND, FIRST is compared with what transformers builds from it. A SentencePiece, tiktoken or tekken file
    stands for its own library. The exit status is 0 if they are the same, and 1 if not.

    \b
    Examples:
      tokenizer-explorer verify tokenizer.model tokenizer.json
      tokenizer-explorer verify model.gguf my-model -c train.jsonl
      tokenizer-explorer verify HuggingFaceTB/SmolLM2-135M-Instruct
    """
    ours = load(first)
    theirs = via_transformers(ours) if second is None else load(second)
    with shown_progress() as progress, column_hint():
        result = verify(ours, theirs, Paths(corpus) or None, column=column, whole_files=whole_files, progress=progress)
    if as_json:
        print_json(verification_record(result))
    else:
        print_lines(report_lines(result))
    sys.exit(0 if result.same else 1)


def verification_record(result: Verification) -> dict[str, Any]:
    return {
        "tokenizers": [result.first.name, result.second.name],
        **{name: getattr(result, name) for name in ("same", "tried", "differing")},
        "causes": [
            {"stage": each.stage, "explanation": each.explanation, "examples": len(each.examples)}
            for each in result.causes
        ],
        "examples": result.records,
        "notes": result.notes,
    }


def report_lines(result: Verification) -> list[str]:
    lines, names = [], [harmless(each.name) for each in (result.first, result.second)]
    width = max(map(len, names))
    for cause in result.causes:
        lines += [
            click.style(f"They part at the {cause.stage}", "yellow", bold=True),
            f"  {harmless(cause.explanation)}",
        ]
        for example in cause.examples[:_MOST_EXAMPLES]:
            lines.append(f"  {quote(example.text, 60)}  from {harmless(example.source)}")
            lines += [f"    {name:{width}}  {_outcome(example, side)}" for side, name in enumerate(names)]
        if (more := len(cause.examples) - _MOST_EXAMPLES) > 0:
            lines.append(f"  and {more:,} more, which --json lists")
        lines.append("")
    return [*lines, click.style(harmless(result.verdict), bold=True), *map(harmless, result.notes)]


def _outcome(example: Example, side: int) -> str:
    ids = example.ids[side]
    if example.stage == "decoder":
        return f"decodes to {quote(example.decoded[side], 60)}"
    return (
        "fails"
        if ids is None
        else f"{clipped(str(ids), 60)}  {clipped(' '.join(map(quote, example.pieces[side])), 80)}"
    )
