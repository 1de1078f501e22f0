"""Tables of figures, whose cells can carry a tooltip, a colour or a button."""

import math
from collections.abc import Iterable
from html import escape

SHEET = "compare.css"


def number(value: float, form: str) -> str:
    """`form` is "count", "ratio" or "share". A share that is not quite 0 or 1 never rounds to it."""
    if math.isnan(value):
        return "–"
    if form != "share":
        return f"{value:,.0f}" if form == "count" else f"{value:,.2f}"
    if value in (0, 1):
        return f"{value:.0%}"
    return "<0.1%" if value < 0.001 else ">99.9%" if value > 0.999 else f"{value:.1%}"


def heading(text: str, tooltip: str = "") -> str:
    return f'<th scope="col"{_title(tooltip)}>{escape(text)}</th>'


def row_heading(html: str) -> str:
    return f'<th scope="row">{html}</th>'


def cell(html: str, look: str = "", tooltip: str = "", heat: float = 0) -> str:
    """`heat`, from 0 to 1, is how strongly the cell is coloured."""
    style = f' style="--heat:{heat:.0%}"' if heat else ""
    return f'<td class="{look}"{_title(tooltip)}{style}>{html}</td>'


def link(html: str, value: int | None) -> str:
    """In the app, a button that sends `value` to the page. Where `value` is None, just the text."""
    if value is None:
        return html
    return f'<button class="link" data-action="open" data-value="{value}" data-place="{value}">{html}</button>'


def grid(name: str, headings: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    body = "".join(f"<tr>{''.join(row)}</tr>" for row in rows)
    return (
        f'<div class="table" tabindex="0" role="group" aria-label="{name}"><table class="grid" data-testid="{name}">'
        f"<thead><tr>{''.join(headings)}</tr></thead><tbody>{body}</tbody></table></div>"
    )


def folded(title: str, html: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{html}</details>"


def quiet(text: str) -> str:
    return f'<p class="quiet">{escape(text)}</p>'


def _title(tooltip: str) -> str:
    return f' title="{escape(tooltip)}"' if tooltip else ""
