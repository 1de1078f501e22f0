"""Tables as downloads and as HTML, with users' text staying text. A cell can carry a tooltip, a colour or a button."""

import csv
import math
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from explorer.analysis.tables import DataFrame
from explorer.views.markup import NOTHING, html, quiet

# A spreadsheet would run these as formulas, or turn them into numbers, dates and booleans.
_NOT_TAKEN_AS_TEXT = r"(?i)^(\s*[=+\-@'\t\r]|\s*[$€£(.]?[0-9][0-9\s.,:/%e+\-)]*$|\s*(?:true|false)\s*$)"


def csv_bytes(table: DataFrame, verbatim: Sequence[str] = (), is_first_part: bool = True) -> bytes:
    """CSV for a spreadsheet. A text cell that it would not leave as text gets a leading apostrophe.

    The `verbatim` columns get none, so they must hold none of the user's text.
    """
    safe = table.copy()
    for name in table.select_dtypes(include=["object", "str", "category"]).columns.difference(list(verbatim)):
        safe[name] = table[name].astype("str").str.replace(_NOT_TAKEN_AS_TEXT, r"'\1", regex=True)
    safe.columns = table.columns.astype("str").str.replace(_NOT_TAKEN_AS_TEXT, r"'\1", regex=True)
    text = safe.to_csv(index=False, header=is_first_part, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n")
    return text.encode("utf-8-sig" if is_first_part else "utf-8")


def table_html(table: DataFrame, most_rows: int = 50) -> Markup:
    """Of the first rows only, if it is long. pandas escapes the cells."""
    rows = table.head(most_rows).to_html(index=False, border=0, na_rep="", float_format="{:,.3f}".format)
    return html(t'<div class="table">{Markup(rows)}</div>{first_of_rows(most_rows, len(table))}')


def first_of_rows(shown: int, total: int) -> Markup:
    return quiet(f"The first {shown:,} of {total:,} rows." if total > shown else None)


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
