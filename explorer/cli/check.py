"""`tokenizer-explorer check`: a tokenizer's defects, with an exit status that can guard a training pipeline."""

import sys
from pathlib import Path

import click

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.result import Health, check
from explorer.cli.terminal import json_option, print_json, verbose_option
from explorer.errors import ExplorerError
from explorer.paths import user_path
from explorer.terminal import harmless
from explorer.tokenizer.loading import load
from explorer.views.health import scope, verdict
from explorer.views.marks import label

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
_MOST_TOKENS = 8


@click.command("check")
@click.argument("source")
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@click.option(
    "--repair",
    "copy",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a repaired copy to this new file. Every existing token keeps its id.",
)
@json_option
@verbose_option
def command(source: str, strict: bool, copy: Path | None, as_json: bool) -> None:
    """Look for defects in a tokenizer.

    Each finding is an error, a warning or a note, with its consequence and its remedy. The exit status is 0 if
    SOURCE has no error, 1 if it has one, and 2 if it cannot be loaded.

    \b
    Examples:
      tokenizer-explorer check tokenizer.json
      tokenizer-explorer check tokenizer.json --repair repaired.json
      tokenizer-explorer check openai-community/gpt2 --strict --json
    """
    copy = copy and user_path(copy)
    if copy and copy.exists():
        raise ExplorerError(f"{copy} exists already.", "Give --repair the name of a new file.")
    health, changes = check(load(source)), None
    if copy and any(finding.fix for finding in health.findings):
        repair = health.repair()
        repair.save(copy)
        changes = repair.changes
    if as_json:
        record = {"tokenizer": health.tokenizer.name, "ok": health.ok, "counts": health.counts}
        record |= {"findings": health.records, "round_trips": health.round_trips, "unchecked": health.unchecked}
        print_json(record | {"repaired": changes})
    else:
        _print_report(health, copy, changes)
    sys.exit(0 if health.ok and not (strict and health.counts["warning"]) else 1)


def _print_report(health: Health, copy: Path | None, changes: tuple[str, ...] | None) -> None:
    lines = [line for finding in health.findings for line in _lines_of(finding)]
    lines.append(click.style(harmless(verdict(health)), bold=True))
    if health.unchecked:
        lines.append(scope(health))
    if changes:
        lines += [harmless(f"Wrote {copy}:"), *(harmless(f"  {change}") for change in changes)]
    elif copy:
        lines.append("No copy was written, since no finding has a mechanical remedy.")
    elif mendable := sum(bool(finding.fix) for finding in health.findings):
        lines.append(f"--repair FILE writes a copy that mends {mendable} of these.")
    # As bytes, so that a Windows pipe's code page cannot refuse a token.
    text = "\n".join(lines)
    click.echo(text if sys.stdout.isatty() else click.unstyle(text).encode())


def _lines_of(finding: Finding) -> list[str]:
    tokens = [f"{label(entry.piece, 24)} ({entry.id})" for entry in finding.tokens[:_MOST_TOKENS]]
    if (more := len(finding.token_ids) - len(tokens)) > 0:
        tokens.append(f"and {more:,} more")
    details = [
        finding.message,
        f"Tokens: {', '.join(tokens)}" if tokens else "",
        f"Example: {label(finding.example)}" if finding.example else "",
        f"Remedy: {finding.remedy}",
    ]
    heading = click.style(finding.severity, _COLOURS[finding.severity], bold=True)
    return [f"{heading} {finding.code}: {finding.title}", *(f"  {harmless(each)}" for each in details if each), ""]
