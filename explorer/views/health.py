"""A health check's findings, and what a repair changed."""

from markupsafe import Markup

from explorer.analysis.health.finding import Finding
from explorer.analysis.health.repair import Repair
from explorer.analysis.health.result import Health
from explorer.views.chips import entry_chips
from explorer.views.findings import action_link, example_html, finding_html, labelled
from explorer.views.markup import NOTHING, html, paragraph, spaced
from explorer.wording import counted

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
    model = "the config, transformers, " if health.tokenizer.files.is_for_transformers else ""
    model += "the chat template, " if health.tokenizer.outline.config.chat_templates else ""
    return (
        "Checked: the pipeline, lost characters, post-processor, padding and truncation, ids and merges, "
        f"unreachable tokens, decoding, special and added tokens, {model}and library versions."
    )


def health_body(health: Health, links: bool = False) -> Markup:
    is_healthy = not (health.counts["error"] or health.counts["warning"] or health.unchecked)
    look, tick = ("good", "✓ ") if is_healthy else ("", "")
    findings = (_finding_html(finding, number, links) for number, finding in enumerate(health.findings))
    marks = spaced(
        html(t'<span class="good">✓ {kind}</span>' if exact else t'<span class="quiet">✗ {kind}</span>')
        for kind, exact in health.round_trips.items()
    )
    trips = paragraph(marks and html(t"<b>Decodes back</b> {marks}"), "trips")
    return html(
        t'<p class="verdict {look}" data-testid="verdict">{tick}{verdict(health)}</p>'
        t'{findings}{trips}<p class="quiet" data-testid="scope">{scope(health)}</p>'
    )


def _finding_html(finding: Finding, number: int, links: bool) -> Markup:
    def link(action: str, text: str) -> Markup:
        return " " + action_link(action, number, text) if links else NOTHING

    evidence = entry_chips(finding.tokens[:_MOST_TOKENS], len(finding.token_ids), links)
    if len(finding.token_ids) > _MOST_TOKENS:
        evidence += link("tokens", "List on Vocabulary")
    if finding.example is not None:
        evidence += " " + example_html(finding, 32) + link("example", "Open on Segment")
    # The app lists repairs beside the findings.
    repair = labelled("With .repair()", finding.fix.change) if finding.fix and not links else NOTHING
    return finding_html(finding, evidence, repair)


def repair_html(repair: Repair) -> Markup:
    changes = (html(t"<li>{change}</li>") for change in repair.changes)
    return html(t"<p><b>{repair.name}</b> keeps every existing id.</p><ul>{changes}</ul>")
