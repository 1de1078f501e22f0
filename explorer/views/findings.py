"""One finding, as Health, Chat and Dataset show it."""

from markupsafe import Markup

from explorer.analysis.health.finding import Finding
from explorer.views.chips import code
from explorer.views.markup import NOTHING, html, paragraph


def labelled(name: str, content: str) -> Markup:
    return html(t'<span class="quiet">{name}</span> {content}')


def action_link(action: str, value: int, text: str) -> Markup:
    """A button that sends these to the page."""
    return html(t'<button class="link" data-action="{action}" data-value="{value}">{text}</button>')


def example_html(finding: Finding, most: int = 120) -> Markup:
    return NOTHING if finding.example is None else labelled("Example", code(finding.example, most))


def finding_html(finding: Finding, evidence: Markup, last: Markup = NOTHING) -> Markup:
    parts = [finding.message, evidence, labelled("Remedy", finding.remedy), last]
    return html(
        t'<details class="finding {finding.severity}" data-testid="finding" data-code="{finding.code}"'
        t'{"" if finding.severity == "note" else " open"}><summary><span class="severity">{finding.severity}</span> '
        t'<b>{finding.title}</b> <span class="code">{finding.code}</span></summary>{map(paragraph, parts)}</details>'
    )
