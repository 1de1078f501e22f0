"""DataFrames as downloads and as HTML, with users' text staying text."""

import csv
from collections.abc import Sequence

from markupsafe import Markup

from explorer.analysis.tables import DataFrame
from explorer.views.markup import html, quiet

# A spreadsheet would run these as formulas, or turn them into numbers, dates and booleans.
_NOT_TAKEN_AS_TEXT = r"(?i)^(\s*[=+\-@'\t\r]|\s*[$€£(.]?[0-9][0-9\s.,:/%e+\-)]*$|\s*(?:true|false)\s*$)"


def csv_bytes(table: DataFrame, verbatim: Sequence[str] = ()) -> bytes:
    """CSV for a spreadsheet. A text cell that it would not leave as text gets a leading apostrophe.

    The `verbatim` columns get none, so they must hold none of the user's text.
    """
    safe = table.copy()
    for name in table.select_dtypes(include=["object", "str", "category"]).columns.difference(list(verbatim)):
        safe[name] = table[name].astype("str").str.replace(_NOT_TAKEN_AS_TEXT, r"'\1", regex=True)
    safe.columns = table.columns.astype("str").str.replace(_NOT_TAKEN_AS_TEXT, r"'\1", regex=True)
    return safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n").encode("utf-8-sig")


def table_html(table: DataFrame, most_rows: int = 50) -> Markup:
    """Of the first rows only, if it is long. pandas escapes the cells."""
    rows = table.head(most_rows).to_html(index=False, border=0, na_rep="", float_format="{:,.3f}".format)
    return html(t'<div class="table">{Markup(rows)}</div>{first_of_rows(most_rows, len(table))}')


def first_of_rows(shown: int, total: int) -> Markup:
    return quiet(f"The first {shown:,} of {total:,} rows." if total > shown else None)
