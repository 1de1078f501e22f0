"""Tables of figures, whose cells can carry a tooltip, a colour or a button."""

import math
from collections.abc import Iterable

from markupsafe import Markup

from explorer.views.markup import NOTHING, html


def number(value: float, form: str) -> str:
    """`form` is "count", "ratio" or "share". A share that is not quite 0 or 1 never rounds to it."""
    if math.isnan(value):
        return "–"
    if form != "share":
        return f"{value:,.0f}" if form == "count" else f"{value:,.2f}"
    if value in (0, 1):
        return f"{value:.0%}"
    return "<0.1%" if value < 0.001 else ">99.9%" if value > 0.999 else f"{value:.1%}"


def heading(text: str, tooltip: str = "") -> Markup:
    return html(t'<th scope="col"{_title(tooltip)}>{text}</th>')


def row_heading(content: str) -> Markup:
    return html(t'<th scope="row">{content}</th>')


def cell(content: str, look: str = "", tooltip: str = "", heat: float = 0) -> Markup:
    """`heat`, from 0 to 1, is how strongly the cell is coloured."""
    style = html(t' style="--heat:{heat:.0%}"') if heat else None
    return html(t'<td class="{look}"{_title(tooltip)}{style}>{content}</td>')


def link(content: str, value: int | None) -> str:
    """In the app, a button that sends `value` to the page. Where `value` is None, just the content."""
    if value is None:
        return content
    return html(t'<button class="link" data-action="open" data-value="{value}" data-place="{value}">{content}</button>')


def grid(name: str, headings: Iterable[Markup], rows: Iterable[Iterable[Markup]]) -> Markup:
    return html(
        t'<div class="table" tabindex="0" role="group" aria-label="{name}"><table class="grid" data-testid="{name}">'
        t"<thead><tr>{headings}</tr></thead><tbody>{(html(t'<tr>{row}</tr>') for row in rows)}</tbody></table></div>"
    )


def _title(tooltip: str) -> Markup:
    return html(t' title="{tooltip}"') if tooltip else NOTHING
