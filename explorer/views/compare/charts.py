"""Charts of one corpus, with a line for each tokenizer."""

import altair as alt
import numpy as np
import pandas as pd

from explorer.analysis.corpus.measurement import Measurement
from explorer.views import palette
from explorer.views.marks import label

_HEIGHT, _WIDTH = 260, 400
_MOST_POINTS = 200
_ROUND_NUMBERS = [first * 10**power for power in range(11) for first in (1, 3)]
_COUNTS = alt.Axis(values=_ROUND_NUMBERS, grid=False, labelOverlap=True, labelExpr="format(datum.value, '~s')")


def _lines(measurement: Measurement, table: pd.DataFrame) -> alt.Chart:
    """A tokenizer that loses text is named as such, since its line would otherwise flatter it."""
    names = {
        row["tokenizer"]: " ".join(map(label, row["tokenizer"].split(" "))) + " (loses text)" * (not row["keeps_text"])
        for row in measurement.rows()
    }
    points = pd.concat([table[:0], *(_thinned(line) for _, line in table.groupby("tokenizer", sort=False))])
    colour = alt.Color(
        "tokenizer:N",
        scale=alt.Scale(domain=list(names.values()), range=list(palette.CATEGORIES)),
        legend=alt.Legend(title=None, orient="bottom", columns=2, labelLimit=200),
    )
    data = points.drop(columns="corpus").assign(tokenizer=points["tokenizer"].map(names))
    return alt.Chart(data, height=_HEIGHT, width=_WIDTH).encode(color=colour)


def _thinned(line: pd.DataFrame) -> pd.DataFrame:
    """Rows spaced evenly on a log scale, which is all that the eye can tell apart."""
    if len(line) <= _MOST_POINTS:
        return line
    return line.take(np.unique(np.geomspace(1, len(line), _MOST_POINTS).round().astype(int)) - 1)


def rank_chart(measurement: Measurement) -> alt.Chart:
    chart: alt.Chart = (
        _lines(measurement, measurement.frequencies)
        .mark_line(point=alt.OverlayMarkDef(size=8))
        .encode(
            x=alt.X("rank:Q", title="Rank of the token", scale=alt.Scale(type="log", nice=False), axis=_COUNTS),
            y=alt.Y("uses:Q", title="Uses", scale=alt.Scale(type="log", nice=False), axis=_COUNTS),
            tooltip=["tokenizer:N", "rank:Q", "id:Q", alt.Tooltip("uses:Q", format=",")],
        )
    )
    return chart


def length_chart(measurement: Measurement, context: int) -> alt.LayerChart:
    scale = alt.Scale(type="log", nice=False)
    lengths = measurement.lengths
    lines = (
        _lines(measurement, lengths.assign(tokens=lengths["tokens"].clip(lower=1)))
        .mark_line(interpolate="step-after", point=alt.OverlayMarkDef(size=8))
        .encode(
            x=alt.X("tokens:Q", title="Tokens in a document", scale=scale, axis=_COUNTS),
            y=alt.Y("share_that_fits:Q", title="Documents that fit", axis=alt.Axis(format="%", tickCount=5)),
            tooltip=["tokenizer:N", "tokens:Q", alt.Tooltip("share_that_fits:Q", title="fit", format=".1%")],
        )
    )
    limit = alt.Chart(pd.DataFrame({"tokens": [context]})).mark_rule(strokeDash=[5, 4], color=palette.CATEGORIES[-1])
    return alt.LayerChart(layer=[lines, limit.encode(x="tokens:Q")])
