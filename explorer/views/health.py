"""A health check's findings, and what a repair changed."""

from html import escape

from explorer.analysis.health import Finding, Health, Repair
from explorer.views.embed import embed
from explorer.views.entries import entries_html
from explorer.views.marks import label
from explorer.wording import counted

SHEETS = ("entries.css", "health.css")
_MOST_TOKENS = 12


def verdict(health: Health) -> str:
    """One line of plain text."""
    counts = health.counts
    tally = ", ".join(counted(count, severity) for severity, count in counts.items() if count)
    if counts["error"] or counts["warning"]:
        return f"{health.tokenizer.name}: {tally}"
    state = "has no error or warning in what could be checked" if health.unchecked else "is healthy"
    return f"{health.tokenizer.name} {state}" + (f", with {tally}" if tally else "")


def scope(health: Health) -> str:
    """One line of plain text."""
    if health.unchecked:
        return f"Not checked: {'; '.join(health.unchecked)}."
    return (
        "Checked: the pipeline, lost characters, post-processor, padding and truncation, ids and merges, "
        "unreachable tokens, decoding, special and added tokens, and library versions."
    )


def health_body(health: Health, links: bool) -> str:
    healthy = not (health.counts["error"] or health.counts["warning"] or health.unchecked)
    findings = "".join(_finding_html(finding, number, links) for number, finding in enumerate(health.findings))
    return (
        f'<p class="verdict{" good" * healthy}" data-testid="verdict">{"✓ " * healthy}{escape(verdict(health))}</p>'
        f'{findings}{_round_trips_html(health)}<p class="quiet" data-testid="scope">{escape(scope(health))}</p>'
    )


def _finding_html(finding: Finding, number: int, links: bool) -> str:
    parts = [escape(finding.message)]
    evidence = entries_html(finding.tokens[:_MOST_TOKENS], len(finding.token_ids), links)
    if links and len(finding.token_ids) > _MOST_TOKENS:
        evidence += f' <button class="link" data-action="tokens" data-value="{number}">List on Vocabulary</button>'
    if finding.example is not None:
        evidence += f' <span class="lead">Example</span> <code>{escape(label(finding.example, 32))}</code>'
        evidence += (
            f' <button class="link" data-action="example" data-value="{number}">Open on Segment</button>' * links
        )
    parts += [evidence, f'<span class="lead">Remedy</span> {escape(finding.remedy)}']
    if finding.fix and not links:  # the app lists repairs beside the findings
        parts.append(f'<span class="lead">With .repair()</span> {escape(finding.fix.change)}')
    return (
        f'<details class="finding {finding.severity}" data-testid="finding" data-code="{finding.code}"'
        f'{" open" * (finding.severity != "note")}><summary><span class="severity">{finding.severity}</span> '
        f'<b>{finding.title}</b> <span class="code">{finding.code}</span></summary>'
        f"{''.join(f'<p>{part}</p>' for part in parts if part)}</details>"
    )


def _round_trips_html(health: Health) -> str:
    marks = " ".join(
        f'<span class="good">✓ {kind}</span>' if exact else f'<span class="quiet">✗ {kind}</span>'
        for kind, exact in health.round_trips.items()
    )
    return f'<p class="trips"><b>Decodes back</b> {marks}</p>' if marks else ""


def health_html(health: Health) -> str:
    return embed(health_body(health, links=False), *SHEETS)


def repair_html(repair: Repair) -> str:
    changes = "".join(f"<li>{escape(change)}</li>" for change in repair.changes)
    return embed(f"<p><b>{escape(repair.name)}</b> keeps every existing id.</p><ul>{changes}</ul>")
