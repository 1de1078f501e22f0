"""Four shapes of chart, as SVG: live in the app, and as images in notebooks and reports, which may run no script.

Across, positions are percentages, so a chart fits any width and its text keeps its size. Down, they are pixels.
"""

import math
from base64 import b64encode
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, cycle
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from explorer.views import palette
from explorer.views.markup import NOTHING, html

_HEIGHT, _ROW, _IMAGE_WIDTH = 190, 22, 340
_ROOM_LEFT, _ROOM_RIGHT, _ROOM_ABOVE, _ROOM_BELOW = 44, 16, 8, 22
_LABEL_ROOM = 40  # characters under the narrowest chart
_MOST_POINTS = 200

Line = tuple[np.ndarray, np.ndarray]  # its x and y values


class Mark(NamedTuple):
    """A bar, a column or a cell."""

    label: str
    tip: str
    value: float = 0
    colour: str = palette.ACCENT


class Chart(NamedTuple):
    title: str
    axes: Markup
    marks: list[tuple[str, Markup]]  # each one's tooltip and shapes
    height: int = _HEIGHT
    legend: Mapping[str, str] = {}  # each name's colour
    room_left: int = _ROOM_LEFT
    room_below: int = _ROOM_BELOW


@dataclass(frozen=True)
class Axis:
    title: str = ""
    is_log: bool = False
    is_share: bool = False
    low: float = 0
    high: float = 1

    def over(self, values: np.ndarray) -> Axis:
        low = min(values.min(initial=1), 1) if self.is_log else 0
        return replace(self, low=low, high=max(values.max(initial=0), low + 1))

    def share(self, value: float) -> float:
        """How far along it a value lies. A logarithmic axis that starts at 0 is moved by 1."""
        if self.is_log:
            return math.log(value + 1 - self.low) / math.log(self.high + 1 - self.low)
        return value / self.high

    def ticks(self) -> Iterator[tuple[float, str]]:
        """Round numbers: how far along it each lies, and its label."""
        if self.is_log:
            values = [self.low, *(10**power for power in range(1, int(math.log10(self.high)) + 1))]
        else:
            steps = [0.25] if self.is_share else (first * 10**power for power in count() for first in (1, 2, 5))
            step = next(step for step in steps if self.high / step < 6)
            values = [step * index for index in range(int(self.high / step) + 1)]
        return ((self.share(value), self.label(value)) for value in values)

    def label(self, value: float) -> str:
        size, suffix = next((unit for unit in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if value >= unit[0]), (1, ""))
        return f"{value:.0%}" if self.is_share else f"{value / size:g}{suffix}"


def _text(across: float, down: float, text: str, anchor: str = "middle", nudge: int = 0) -> Markup:
    return html(t'<text x="{across:.2%}" y="{down:.1f}" dx="{nudge}" dy="4" text-anchor="{anchor}">{text}</text>')


def _box(across: float, down: float, width: float, height: float, colour: str = "transparent") -> Markup:
    return html(t'<rect x="{across:.2%}" y="{down:.1f}" width="{width:.2%}" height="{height:.1f}" fill="{colour}"/>')


def _upright(axis: Axis) -> Markup:
    ticks = ((_HEIGHT * (1 - share), text) for share, text in axis.ticks())
    return NOTHING.join(
        _box(0, down - 0.5, 1, 1, palette.FAINT) + _text(0, down, text, "end", -6) for down, text in ticks
    )


def bars(title: str, marks: Sequence[Mark]) -> Chart:
    """A row for each, with its label and value written over its bar. A click anywhere in the row selects it."""
    longest, drawn = max((mark.value for mark in marks), default=0) or 1, []
    for row, mark in enumerate(marks):
        top, middle = row * _ROW, (row + 0.5) * _ROW - 1
        bar = _box(0, top, max(0.86 * mark.value / longest, 0.004), _ROW - 3, f"{mark.colour}66")
        texts = _text(0, middle, mark.label, "start", 6) + _text(1, middle, f"{mark.value:,}", "end")
        drawn.append((mark.tip, _box(0, top, 1, _ROW) + bar + texts))
    return Chart(title, NOTHING, drawn, len(marks) * _ROW, room_left=0, room_below=0)


def _rule(across: float) -> Markup:
    return html(t'<line x1="{across:.2%}" x2="{across:.2%}" y2="100%" stroke="gray" stroke-dasharray="5 4"/>')


def columns(title: str, marks: Sequence[Mark], rule: float | None = None) -> Chart:
    """Upright bars over ordered groups, of which a few are labelled. `rule` is how far along to draw a dashed line."""
    axis, width, drawn = Axis().over(np.array([mark.value for mark in marks])), 1 / len(marks), []
    for place, mark in enumerate(marks):
        height = _HEIGHT * axis.share(mark.value)
        bar = _box((place + 0.06) * width, _HEIGHT - height, 0.88 * width, height, mark.colour)
        drawn.append((mark.tip, _box(place * width, 0, width, _HEIGHT) + bar))
    most_labels = max(_LABEL_ROOM // (max(len(mark.label) for mark in marks) + 3), 1)
    labelled = list(enumerate(marks))[:: math.ceil(len(marks) / most_labels)]
    labels = (_text((place + 0.5) * width, _HEIGHT + 12, mark.label) for place, mark in labelled)
    return Chart(title, _upright(axis) + NOTHING.join(labels) + (NOTHING if rule is None else _rule(rule)), drawn)


def grid(title: str, rows: Sequence[Sequence[Mark]], tops: Mapping[int, str], legend: Mapping[str, str]) -> Chart:
    """Every other row has the label of its first cell. `tops` has the labels of some columns."""
    width, height = 1 / len(rows[0]), _HEIGHT / len(rows)
    labels = [_text(0, (row + 0.5) * height, rows[row][0].label, "end", -6) for row in range(0, len(rows), 2)]
    labels += [_text((column + 0.5) * width, _HEIGHT + 12, text) for column, text in tops.items()]
    cells = [
        (mark.tip, _box(column * width, row * height, 0.9 * width, 0.9 * height, mark.colour))
        for row, marks in enumerate(rows)
        for column, mark in enumerate(marks)
    ]
    return Chart(title, NOTHING.join(labels), cells, legend=legend)


def lines(title: str, series: Mapping[str, Line], x: Axis, y: Axis, rule: int | None = None) -> Chart:
    """Each line holds its value until its next point. `rule` is an x at which to draw a dashed line."""
    x = x.over(np.concatenate([[] if rule is None else [rule], *(xs for xs, _ in series.values())]))
    y = y.over(np.concatenate([ys for _, ys in series.values()]))
    ticks = (_text(share, _HEIGHT + 12, text) for share, text in x.ticks())
    axes = [_upright(y), *ticks, _text(0.5, _HEIGHT + 30, x.title)]
    legend, dots = dict(zip(series, cycle(palette.CATEGORIES), strict=False)), []
    for name, (xs, ys) in series.items():
        if len(xs) > _MOST_POINTS:  # points spaced evenly on a log scale are all that the eye can tell apart
            kept = np.unique(np.geomspace(1, len(xs), _MOST_POINTS).round().astype(int)) - 1
            xs, ys = xs[kept], ys[kept]
        path = ""
        for x_value, y_value in zip(xs.tolist(), ys.tolist(), strict=True):
            across, down = x.share(x_value), _HEIGHT * (1 - y.share(y_value))
            path += f"H{across:.4f}V{down:.1f}" if path else f"M{across:.4f} {down:.1f}"
            tip = f"{name}\n{x.title}: {x_value:,}\n{y.title}: {y_value:{'.1%' if y.is_share else ','}}"
            dot = html(t'cx="{across:.2%}" cy="{down:.1f}" r="1.5" fill="{legend[name]}"')
            dots.append((tip, html(t'<circle {dot} stroke="transparent" stroke-width="10"/>')))
        stroke = html(t'fill="none" stroke="{legend[name]}" stroke-width="2" vector-effect="non-scaling-stroke"')
        stretched = html(t'viewBox="0 0 1 {_HEIGHT}" preserveAspectRatio="none" overflow="visible"')
        axes.append(html(t'<svg {stretched}><path d="{path}" {stroke}/></svg>'))
    if rule is not None:
        axes.append(_rule(x.share(rule)))
    return Chart(title, NOTHING.join(axes), dots, legend=legend if len(legend) > 1 else {}, room_below=40)


def chart_html(chart: Chart, as_image: bool = False, action: str = "", picked: Collection[int] = ()) -> Markup:
    """With `action`, a click on a mark sends that and the mark's place. The marks that are not `picked` fade."""
    size = html(t'height="{chart.height}" overflow="visible" font-size="12"')
    if as_image:
        width = _IMAGE_WIDTH - chart.room_left - _ROOM_RIGHT
        svg = html(
            t'<svg xmlns="http://www.w3.org/2000/svg" width="{_IMAGE_WIDTH}" font-family="sans-serif" '
            t'height="{_ROOM_ABOVE + chart.height + chart.room_below}" fill="{palette.LIGHT_INK}">'
            t'<svg x="{chart.room_left}" y="{_ROOM_ABOVE}" width="{width}" {size}>'
            t"{chart.axes}{(shapes for _, shapes in chart.marks)}</svg></svg>"
        )
        picture = html(t'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" alt="{chart.title}">')
    else:
        marks = []
        for place, (tip, shapes) in enumerate(chart.marks):
            look = "faded" if picked and place not in picked else ""
            sends = html(t'data-action="{action}" data-value="{place}"') if action else None
            marks.append(html(t'<g class="{look}" data-tip="{tip}" {sends}>{shapes}</g>'))
        picture = html(
            t'<div style="padding:{_ROOM_ABOVE}px {_ROOM_RIGHT}px {chart.room_below}px {chart.room_left}px">'
            t'<svg width="100%" {size} role="img" aria-label="{chart.title}">{chart.axes}{marks}</svg></div>'
        )
    legend = (html(t'<span><b style="color:{colour}">■</b> {name}</span> ') for name, colour in chart.legend.items())
    return html(
        t'<figure class="chart" data-testid="chart"><figcaption>{chart.title}</figcaption>{picture}'
        t'<div class="legend">{legend}</div></figure>'
    )


def gallery(charts: Iterable[Markup]) -> Markup:
    return html(t'<div class="gallery">{charts}</div>')
