"""A finding in a terminal."""

import click

from explorer.analysis.health.finding import Finding
from explorer.terminal import harmless
from explorer.views.marks import label

_COLOURS = {"error": "red", "warning": "yellow", "note": "blue"}
_MOST_TOKENS = 8


def finding_lines(finding: Finding, rows: str = "") -> list[str]:
    tokens = [f"{label(entry.piece, 24)} ({entry.id})" for entry in finding.tokens[:_MOST_TOKENS]]
    if tokens and (more := len(finding.token_ids) - len(tokens)) > 0:
        tokens.append(f"and {more:,} more")
    details = [
        finding.message,
        rows and f"Rows: {rows}",
        f"Tokens: {', '.join(tokens)}" if tokens else "",
        f"Example: {label(finding.example)}" if finding.example else "",
        f"Remedy: {finding.remedy}",
    ]
    heading = click.style(finding.severity, _COLOURS[finding.severity], bold=True)
    return [f"{heading} {finding.code}: {finding.title}", *(f"  {harmless(each)}" for each in details if each), ""]
