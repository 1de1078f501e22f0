import csv
import io
from html.parser import HTMLParser
from itertools import accumulate, pairwise

import numpy as np
import pandas as pd
import pytest
import regex
from hypothesis import given

import explorer
from explorer.analysis.segmentation.cells import cells
from explorer.views import palette
from explorer.views.cell_markup import Style, colours
from explorer.views.live import LiveView
from explorer.views.tables import csv_bytes
from explorer.views.tokens import paint
from explorer.views.window import window
from tests.generated import texts, tokenizer_files

# Viénot, Brettel and Mollon's projections of linear RGB, and a simple one for tritanopia.
VISION = {
    "typical": np.eye(3),
    "protanopia": np.array([[0.112, 0.888, 0], [0.112, 0.888, 0], [0.004, -0.004, 1]]),
    "deuteranopia": np.array([[0.293, 0.707, 0], [0.293, 0.707, 0], [-0.022, 0.022, 1]]),
    "tritanopia": np.array([[1, 0.145, -0.145], [0, 0.859, 0.141], [0, 0.859, 0.141]]),
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def linear(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)


def lab(rgb):
    x, y, z = np.cbrt(TO_XYZ @ rgb / TO_XYZ.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def text_of(html):
    parts = []
    parser = HTMLParser()
    parser.handle_data = parts.append
    parser.feed(html)
    return "".join(parts)


@pytest.mark.parametrize(
    ("colours", "ink"), [(palette.LIGHT_TOKENS, palette.LIGHT_INK), (palette.DARK_TOKENS, palette.DARK_INK)]
)
def test_palette_has_aa_contrast_and_neighbours_differ_for_colour_blind_readers(colours, ink):
    for colour in colours:
        darker, lighter = sorted(TO_XYZ[1] @ linear(each) + 0.05 for each in (colour, ink))
        assert lighter / darker >= 4.5
    for vision, projection in VISION.items():
        for pair in pairwise([*colours, colours[0]]):
            first, second = (lab(projection @ linear(colour)) for colour in pair)
            assert np.linalg.norm(first - second) > 12, (vision, pair)


@given(tokenizer_files(), texts)
def test_the_view_holds_each_character_once_and_never_splits_a_grapheme(data, text):
    text += "<b>&amp; क्षि 👩‍🚀"
    result = explorer.segment(data, text)
    for show_invisible in (False, True):
        assert text_of("".join(paint(result, 0, len(text), Style("pieces", show_invisible)).cells)) == text
    edges = {0, *accumulate(map(len, regex.findall(r"\X", text.replace("\r\n", "..")))), len(text)}
    assert {cell.start for cell in cells(text, result.alignment, 0, len(text)) if cell.end > cell.start} <= edges


def test_neighbours_differ_in_colour_however_many_tokens_a_cluster_takes():
    text = "".join("q" + "\u0323" * marks + "," for marks in range(12))
    found = cells(text, explorer.segment("demo-bpe", text).alignment, 0, len(text))
    assert any(cell.tokens % len(palette.LIGHT_TOKENS) == 0 for cell in found)
    assert all(left != right for left, right in pairwise(colours(found)))


def test_a_window_shows_the_same_cells_as_the_whole():
    text = "नमस्ते wörld 👩‍🚀 " * 900
    result = explorer.segment("demo-bpe", text)
    whole = cells(text, result.alignment, 0, len(text))
    for position in (0, 5000, 7777, len(text)):
        start, end = window(text, position, rows=5, columns=60)
        part = cells(text, result.alignment, start, end)
        assert start <= position <= end and end - start < 1500
        assert part[1:-1] == [cell for cell in whole if cell.start > start and cell.end < end]


def test_a_notebook_shows_tokens_without_scripts_and_keeps_text_as_text():
    html = explorer.segment("demo-bpe", "<img src=x onerror=alert(1)> $x$ 語")._repr_html_()
    bare = regex.sub(r"(?s)<(style|script).*?</\1>", "", html)
    assert "<img" not in html and "\ufffd" not in html and "http" not in bare
    assert "<img src=x onerror=alert(1)> $x$ 語" in text_of(bare)
    assert "background-color" in bare and "mathjax_ignore" in bare


def test_csv_cells_stay_text_in_a_spreadsheet():
    pieces = ["=1+1", "+", "-2", "@a", " =x", "007", "1e5", "TRUE", "'s", 'a,"b"\n', "plain", "1st"]
    data = csv_bytes(pd.DataFrame({"id": range(len(pieces)), "=piece": pieces}))
    header, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
    assert header == ["id", "'=piece"]
    assert [row[1] for row in rows] == [f"'{piece}" for piece in pieces[:9]] + pieces[9:]


@pytest.mark.parametrize(
    "message", [None, [], {}, {"ask": "update"}, {"ask": "detail", "key": "x"}, {"ask": "update", "options": 3}]
)
def test_a_malformed_message_gets_an_error(message):
    assert "does not understand" in LiveView(explorer.load, print, links=False).answer(message)["error"]


def test_a_bug_of_ours_is_logged_and_not_reported_as_a_bad_message(caplog):
    update = {"ask": "update", "edit": [0, None, "a"], "tokenizers": ["x"], "options": {}}
    reply = LiveView({}.__getitem__, print, links=False).answer(update | {"position": 0, "rows": 5, "columns": 80})
    assert "bug of its own" in reply["error"] and "KeyError" in caplog.text
