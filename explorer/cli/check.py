"""`tokenizer-explorer check`: a tokenizer's defects, with an exit status that can guard a training pipeline."""

import sys
from pathlib import Path

import click

from explorer.analysis.health.result import Health, check
from explorer.cli.findings import finding_lines
from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import json_option, print_json, print_lines, verbose_option
from explorer.errors import ExplorerError
from explorer.paths import user_path
from explorer.terminal import harmless
from explorer.tokenizer.saving import is_one_file
from explorer.views.health import scope, verdict
from explorer.wording import listed


@click.command("check")
@click.argument("source")
@click.option("--strict", is_flag=True, help="Exit with 1 on a warning too.")
@click.option(
    "--repair",
    "copy",
    type=click.Path(path_type=Path),
    help="Write a repaired copy: a new .json file, or a new folder with the config. Every token keeps its id.",
)
@source_options
@json_option
@verbose_option
def command(load: Loader, source: str, strict: bool, copy: Path | None, as_json: bool) -> None:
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
        raise ExplorerError(f"{copy} exists already.", "Give --repair the name of a new file or folder.")
    health, changes = check(load(source)), None
    fixes = {finding.code: finding.fix for finding in health.findings if finding.fix}
    left_out = [code for code, fix in fixes.items() if copy and fix.changes_config and is_one_file(copy)]
    if left_out:
        click.echo(f"Not repaired: {listed(left_out)}. Those need the config, so give --repair a folder.", err=True)
    if copy and len(fixes) > len(left_out):
        repair = health.repair(fixes.keys() - left_out)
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
    lines = [line for finding in health.findings for line in finding_lines(finding)]
    lines.append(click.style(harmless(verdict(health)), bold=True))
    if health.unchecked:
        lines.append(scope(health))
    if changes:
        lines += [harmless(f"Wrote {copy}:"), *(harmless(f"  {change}") for change in changes)]
    elif copy:
        lines.append("No copy was written, since no finding has a mechanical remedy that it could hold.")
    elif fixes := [finding.fix for finding in health.findings if finding.fix]:
        target = "FOLDER" if any(fix.changes_config for fix in fixes) else "FILE.json"
        lines.append(f"--repair {target} writes a copy that mends {len(fixes)} of these.")
    print_lines(lines)
