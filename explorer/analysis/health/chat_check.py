"""The findings about a model's chat templates that need no conversation of the user's."""

from dataclasses import replace

from explorer.analysis.chat.formats import DEFAULT, chat_format
from explorer.analysis.chat.template_findings import examine
from explorer.analysis.health.finding import Finding
from explorer.analysis.health.worker.checks import run_checks
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.wording import quote

_MOST_TEMPLATES = 8


def check_chat_templates(tokenizer: Tokenizer, unchecked: list[str]) -> list[Finding]:
    """Each code is given once, for the first template that has it. What cannot be checked is added to `unchecked`."""
    names = sorted(tokenizer.outline.config.chat_templates, key=lambda name: name != DEFAULT)
    if left_out := names[_MOST_TEMPLATES:]:
        unchecked.append(f"{len(left_out):,} more chat templates")
    found: dict[str, Finding] = {}
    for name in names[:_MOST_TEMPLATES]:
        for finding in _findings(tokenizer, name, unchecked):
            opening = "" if names == [DEFAULT] else f"In the template {quote(name)}: "
            found.setdefault(finding.code, replace(finding, message=opening + finding.message))
    findings = list(found.values())
    return tokenizer.run(run_checks, [lambda _: findings])


def _findings(tokenizer: Tokenizer, name: str, unchecked: list[str]) -> list[Finding]:
    try:
        examined = examine(chat_format(tokenizer, name))
    except ExplorerError as error:
        return [_broken(error)]
    if examined.refusal and name == DEFAULT:
        return [_broken(examined.refusal)]
    if examined.refusal:  # such a template may need tools or documents
        unchecked.append(f"the chat template {quote(name)}, which does not take a plain conversation")
    return [*examined.findings, *examined.on_system_message]


def _broken(error: ExplorerError) -> Finding:
    message = f"It cannot render a question and its answer. {error.cause}"
    return Finding("chat-template-broken", "error", message, error.remedy or "Mend the template, on the Chat page.")
