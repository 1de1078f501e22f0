"""The shapes of the vocabulary's charts. Each has a selection named PICK, on the field that names its marks."""

from typing import Any

import altair as alt
import pandas as pd

from explorer.views import palette

PICK = "pick"
HEIGHT = 215
_MOST_BAR_HEIGHT = 26
_AXIS_HEIGHT = 45
_MOST_LABELS = 8
_HALF_A_PHONE_CHARS = 28
_COUNTS = alt.Axis(tickMinStep=1, tickCount=4, labelExpr="format(datum.value, '~s')")
_FORMATS = {"tokens": ",", "mean_chars": ".1f", "share": ".1%"}
_FADED_UNLESS_PICKED = alt.when(alt.selection_point(name=PICK)).then(alt.value(1)).otherwise(alt.value(0.3))


def _selectable(chart: alt.Chart, field: str, tooltips: dict[str, str]) -> alt.Chart:
    tooltip = [
        alt.Tooltip(name, title=title, format=_FORMATS.get(name, alt.Undefined)) for name, title in tooltips.items()
    ]
    selectable: alt.Chart = chart.add_params(alt.selection_point(name=PICK, fields=[field])).encode(tooltip=tooltip)
    return selectable


def with_selection(spec: dict[str, Any], field: str, picked: list[Any]) -> dict[str, Any]:
    points = [{field: value} for value in picked]
    return spec | {"params": [each | {"value": points} for each in spec["params"]]} if picked else spec


def _bars_in_lanes(
    lanes: alt.Chart, field: str, tooltips: dict[str, str], height: int, **length: Any
) -> alt.LayerChart:
    """A click anywhere in a bar's lane selects it, since one token among 250,000 has no bar to speak of."""
    drawn = lanes.mark_bar(color=palette.ACCENT).encode(opacity=_FADED_UNLESS_PICKED, **length)
    lit = alt.when(alt.selection_point(name=PICK), empty=False).then(alt.value(0.15)).otherwise(alt.value(0))
    targets = lanes.mark_bar(color=palette.ACCENT, cursor="pointer", aria=False).encode(opacity=lit)
    return alt.LayerChart(layer=[drawn, _selectable(targets, field, tooltips)], height=height)


def bars(data: pd.DataFrame, field: str, value: str, tooltips: dict[str, str]) -> alt.LayerChart:
    """Horizontal bars, in the order of the rows, each named by its row's `label`."""
    y = alt.Y(
        "label:N",
        sort=None,
        title=None,
        scale=alt.Scale(paddingInner=0.2),
        axis=alt.Axis(labelLimit=260, labelOverlap=False, labelFlush=False, ticks=False),
    )
    height = min(HEIGHT, _AXIS_HEIGHT + _MOST_BAR_HEIGHT * len(data))
    return _bars_in_lanes(
        alt.Chart(data).encode(y=y), field, tooltips, height, x=alt.X(value, title=None, axis=_COUNTS)
    )


def columns(data: pd.DataFrame, field: str, value: str, tooltips: dict[str, str], ticks: pd.Series) -> alt.LayerChart:
    """Upright bars over ordered groups. `ticks` has a short label for each, of which a few are shown."""
    step = -(-len(data) // _MOST_LABELS)
    axis = alt.Axis(labelAngle=0, values=list(ticks[::step]), labelOverlap=True, labelFlush=False)
    x = alt.X("tick:N", sort=None, title=None, scale=alt.Scale(paddingInner=0.12), axis=axis)
    lanes = alt.Chart(data.assign(tick=ticks)).encode(x=x)
    return _bars_in_lanes(lanes, field, tooltips, HEIGHT, y=alt.Y(value, title=None, axis=_COUNTS))


def grid(data: pd.DataFrame, field: str, colours: dict[str, str], tooltips: dict[str, str], **axes: Any) -> alt.Chart:
    """A cell for each row, at its `row` and `column`, coloured by its `coverage`. `axes` has the options of x and y."""
    counts = data.coverage.value_counts()
    names = {name: f"{name} ({counts[name]:,})" for name in colours if name in counts}
    legend_columns = 1 if max(map(len, names.values())) > _HALF_A_PHONE_CHARS else 2
    chart = (
        alt.Chart(data.assign(key=data.coverage.map(names)), height=HEIGHT + 60)
        .mark_rect(cursor="pointer")
        .encode(
            x=alt.X("column:O", title=None)
            .scale(paddingInner=0.1)
            .axis(labelAngle=0, ticks=False, labelFlush=False, **axes["x"]),
            y=alt.Y("row:O", title=None).scale(paddingInner=0.1).axis(ticks=False, labelFlush=False, **axes["y"]),
            opacity=_FADED_UNLESS_PICKED,
            color=alt.Color("key:N", title=None)
            .scale(domain=list(names.values()), range=[colours[name] for name in names])
            .legend(orient="bottom", columns=legend_columns, offset=4, labelLimit=260),
        )
    )
    return _selectable(chart, field, tooltips)
