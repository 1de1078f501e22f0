"""DataFrames as downloads and as HTML, with users' text staying text."""

import csv
from collections.abc import Sequence

from explorer.analysis.tables import DataFrame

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


def table_html(table: DataFrame, most_rows: int = 50) -> str:
    """An escaped table, of the first rows only if it is long."""
    html = table.head(most_rows).to_html(index=False, border=0, na_rep="", float_format="{:,.3f}".format)
    more = f'<p class="quiet">The first {most_rows:,} of {len(table):,} rows.</p>' if len(table) > most_rows else ""
    return f'<div class="table">{html}</div>{more}'
