import re
from base64 import b64decode
from xml.etree import ElementTree

import numpy as np
import pytest

from explorer.views.charts import Axis, Mark, bars, chart_html, columns, grid, lines

HOSTILE = '<b a="&">'
MARKS = [Mark(HOSTILE, HOSTILE, value) for value in (0, 10, 40)]
LINE = np.array([1, 10, 100]), np.array([4, 2, 1])
CHARTS = [
    bars(HOSTILE, MARKS),
    columns(HOSTILE, MARKS),
    grid(HOSTILE, [MARKS], {0: HOSTILE}, {HOSTILE: "red"}),
    lines(HOSTILE, {HOSTILE: LINE}, Axis(HOSTILE, is_log=True), Axis(), rule=50),
]


def numbers(chart, attribute):
    """Of the last shape of each mark that has it."""
    return [float(re.findall(rf' {attribute}="([\d.]+)', shapes)[-1]) for _, shapes in chart.marks]


@pytest.mark.parametrize("chart", CHARTS, ids=["bars", "columns", "grid", "lines"])
def test_a_chart_is_valid_svg_in_which_labels_stay_text(chart):
    image = re.search('base64,([^"]+)', chart_html(chart, as_image=True))[1]
    assert HOSTILE in ElementTree.fromstring(b64decode(image)).itertext()
    live = ElementTree.fromstring(chart_html(chart, action="pick", picked=[1]))
    marks = [(HOSTILE in mark.get("data-tip"), mark.get("data-value"), mark.get("class")) for mark in live.iter("g")]
    assert marks == [(True, "0", "faded"), (True, "1", ""), (True, "2", "faded")]


def test_sizes_and_places_follow_the_values():
    none, quarter, whole = numbers(CHARTS[1], "height")
    assert (none, 4 * quarter) == (0, whole)
    _, quarter, whole = numbers(CHARTS[0], "width")
    assert 4 * quarter == whole
    assert numbers(CHARTS[3], "cx") == [0, 50, 100]


@pytest.mark.parametrize(
    ("axis", "values", "labels"),
    [
        (Axis(), [0], ["0", "1"]),
        (Axis(), [4700], ["0", "1k", "2k", "3k", "4k"]),
        (Axis(is_log=True), [0, 2500], ["0", "10", "100", "1k"]),
        (Axis(is_share=True), [0.3], ["0%", "25%", "50%", "75%", "100%"]),
    ],
)
def test_ticks_are_round_numbers(axis, values, labels):
    assert [label for _, label in axis.over(np.array(values)).ticks()] == labels
