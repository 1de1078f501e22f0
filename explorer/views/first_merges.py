"""Token count against the number of merges, and the merge table."""

import altair as alt
import numpy as np
import pandas as pd

from explorer.analysis.trace.first_merges import FirstMerges
from explorer.analysis.trace.merge_listing import MergeListing
from explorer.tokenizer.pieces import Spelling
from explorer.views import palette
from explorer.views.embed import chart_image, embed
from explorer.views.marks import label
from explorer.views.stepper.scene import Speller
from explorer.views.tables import table_html

_MOST_POINTS = 600


def round_counts(merges: int) -> list[int]:
    """Every N up to 100, then those with two significant digits, since the early merges matter most."""
    larger = (digits * 10**power for power in range(1, len(str(merges))) for digits in range(10, 100))
    return sorted({count for count in (*range(100), *larger) if count < merges} | {merges})


def curve_chart(result: FirstMerges, chosen: int | None = None) -> alt.LayerChart:
    points = result.table
    if len(points) > _MOST_POINTS:
        sampled = np.array(round_counts(result.merges))
        points = pd.DataFrame({"merges": sampled, "tokens": result.counts[sampled]})
    is_long = result.merges > 100
    ticks = [0, *(10**power for power in range(len(str(result.merges))))]
    x = alt.X(
        "merges:Q",
        title="Merges kept" + " (log scale)" * is_long,
        scale=alt.Scale(type="symlog" if is_long else "linear", domain=[0, result.merges], nice=False),
        axis=alt.Axis(values=ticks, format=",d") if is_long else alt.Axis(tickMinStep=1),
    )
    y = alt.Y("tokens:Q", title="Tokens in this text", axis=alt.Axis(tickMinStep=1))
    tooltip = [alt.Tooltip("merges:Q", format=","), alt.Tooltip("tokens:Q", format=",")]
    layers = [alt.Chart(points).mark_line(interpolate="step-after", color=palette.ACCENT).encode(x, y, tooltip=tooltip)]
    if chosen is not None:
        here = alt.Chart(pd.DataFrame({"merges": [chosen], "tokens": [result.counts[chosen]]}))
        layers.append(here.mark_circle(size=160, opacity=1, color=palette.CATEGORIES[4]).encode(x, y, tooltip=tooltip))
    return alt.LayerChart(layer=layers, height=220)


def first_merges_html(result: FirstMerges) -> str:
    summary = f"{result.counts[0]:,} tokens with no merges, and {result.counts[-1]:,} with all {result.merges:,}."
    return embed(f"<p>{summary}</p>{chart_image(curve_chart(result).properties(width=480), summary)}")


def merge_table_frame(found: MergeListing, spelling: Spelling) -> pd.DataFrame:
    """The rows with their pieces made readable."""
    plain = Speller(spelling).plain
    rows = [
        (row.rank, plain(row.left), plain(row.right), plain(row.piece), label(row.piece), row.id) for row in found.rows
    ]
    frame = pd.DataFrame(rows, columns=["Rank", "Left", "Right", "Makes", "Raw", "Id"])
    if any(row.replaced_by for row in found.rows):
        frame["Note"] = [
            f"unused: repeated at rank {row.replaced_by:,}" if row.replaced_by else "" for row in found.rows
        ]
    return frame


def merge_table_html(found: MergeListing) -> str:
    return embed(table_html(found.table))
