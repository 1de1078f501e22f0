"""Token count against the number of merges, and the merge table."""

import pandas as pd
from markupsafe import Markup

from explorer.analysis.trace.first_merges import FirstMerges
from explorer.analysis.trace.merge_listing import MergeListing
from explorer.tokenizer.pieces import Spelling
from explorer.views.charts import Axis, Chart, chart_html, lines
from explorer.views.marks import label
from explorer.views.markup import paragraph
from explorer.views.stepper.scene import Speller
from explorer.views.tables import table_html


def round_counts(merges: int) -> list[int]:
    """Every N up to 100, then those with two significant digits, since the early merges matter most."""
    larger = (digits * 10**power for power in range(1, len(str(merges))) for digits in range(10, 100))
    return sorted({count for count in (*range(100), *larger) if count < merges} | {merges})


def curve_chart(result: FirstMerges, chosen: int | None = None) -> Chart:
    points = result.table
    is_long = result.merges > 100
    merges = Axis("Merges kept (log scale)" if is_long else "Merges kept", is_log=is_long)
    series = {result.full.tokenizer.name: (points["merges"].to_numpy(), points["tokens"].to_numpy())}
    return lines("Tokens in this text", series, merges, Axis("Tokens"), rule=chosen)


def first_merges_html(result: FirstMerges) -> Markup:
    summary = f"{result.counts[0]:,} tokens with no merges, and {result.counts[-1]:,} with all {result.merges:,}."
    return paragraph(summary) + chart_html(curve_chart(result), as_image=True)


def merge_table_frame(found: MergeListing, spelling: Spelling) -> pd.DataFrame:
    """The rows with their pieces made readable."""
    plain = Speller(spelling).plain
    rows = [(row.rank, *map(plain, (row.left, row.right, row.piece)), label(row.piece), row.id) for row in found.rows]
    frame = pd.DataFrame(rows, columns=["Rank", "Left", "Right", "Makes", "Raw", "Id"])
    notes = [f"unused: repeated at rank {row.replaced_by:,}" if row.replaced_by else "" for row in found.rows]
    return frame.assign(Note=notes) if any(notes) else frame


def merge_table_html(found: MergeListing) -> Markup:
    return table_html(found.table)
