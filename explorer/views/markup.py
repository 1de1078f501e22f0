"""HTML from template strings. MarkupSafe escapes every value that is not `Markup` already."""

from collections.abc import Iterable, Mapping
from string.templatelib import Template

from markupsafe import Markup, escape

NOTHING = Markup()


def html(template: Template) -> Markup:
    """As in `html(t"<p>{name}</p>")`. A list or generator gives its items in turn, and None gives nothing."""
    parts = (part if isinstance(part, str) else _escaped(part.value, part.format_spec) for part in template)
    return Markup("".join(parts))


def _escaped(value: object, format_spec: str = "") -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, Iterable) and not isinstance(value, str):
        return "".join(map(_escaped, value))
    return "" if value is None else escape(format(value, format_spec))


def spaced(parts: Iterable[str]) -> Markup:
    return Markup(" ").join(parts)


def paragraph(text: str | None, look: str = "") -> Markup:
    """Nothing, if there is no text."""
    return html(t'<p class="{look}">{text}</p>') if text else NOTHING


def quiet(text: str | None) -> Markup:
    return paragraph(text, "quiet")


def problem(text: str | None) -> Markup:
    return paragraph(text, "problem")


def facts(values: Mapping[str, str]) -> Markup:
    rows = (html(t"<dt>{name}</dt><dd>{value}</dd>") for name, value in values.items() if value)
    return html(t'<dl class="facts">{rows}</dl>')


def figures(phrases: Iterable[str]) -> Markup:
    """Phrases such as "12 tokens", each with its number set large."""
    parts = (phrase.partition(" ") for phrase in phrases)
    return spaced(html(t'<span class="figure"><b>{number}</b> {rest}</span>') for number, _, rest in parts)


def folded(title: str, body: Markup, is_open: bool = False) -> Markup:
    return html(t"<details{' open' if is_open else ''}><summary>{title}</summary>{body}</details>")
