"""Token views that need no server: for notebooks, reports and lessons."""

from explorer.analysis.comparison.result import Comparison
from explorer.analysis.segmentation.cells import grapheme_edge
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.views.captions import figures_html, legend_html, notes_html, standing_html
from explorer.views.cell_markup import Chips, Style
from explorer.views.embed import embed
from explorer.views.tokens import paint

_MOST_CHARS = 10_000


def _panel(
    segmentation: Segmentation, heading: str, chips: Chips | None, marked: Ints | None, show_invisible: bool = False
) -> tuple[str, set[str]]:
    text = segmentation.text
    end = grapheme_edge(text, _MOST_CHARS)
    painting = paint(segmentation, 0, end, Style(chips, show_invisible, standalone=True), marked)
    row = f'<div class="chips" tabindex="0">{" ".join(painting.chips)}</div>' if painting.chips else ""
    rest = f'<p class="quiet">The first {end:,} of {len(text):,} characters.</p>' if end < len(text) else ""
    html = (
        f'<div class="panel" data-starts="{",".join(map(str, painting.starts))}"><div class="heading">{heading}</div>'
        '<div class="text" tabindex="0" data-testid="token-view" '
        f'data-chars="{len(text)}" data-count="{segmentation.count}">'
        f'<div class="cells" style="white-space:pre-wrap">{"".join(painting.cells)}</div></div>'
        f"{row}{rest}{notes_html(segmentation, has_standing=marked is not None)}</div>"
    )
    return html, painting.looks


def segmentation_body(segmentation: Segmentation, chips: Chips | None = "ids") -> str:
    html, looks = _panel(segmentation, figures_html(segmentation), chips, None)
    return f'{html}<div class="legend">{legend_html(looks)}</div>'


def comparison_body(comparison: Comparison, show_invisible: bool = False) -> str:
    marked = comparison.disagreement_edges
    panels = [
        _panel(segmentation, standing_html(standing, is_first=index == 0), None, marked, show_invisible)
        for index, (segmentation, standing) in enumerate(
            zip(comparison.segmentations, comparison.standings(), strict=True)
        )
    ]
    looks = {look for _, used in panels for look in used} | ({"disputed"} if len(marked) else set())
    grid = "".join(html for html, _ in panels)
    return f'<div class="panels several-panels">{grid}</div><div class="legend">{legend_html(looks)}</div>'


def segmentation_html(segmentation: Segmentation) -> str:
    return embed(segmentation_body(segmentation), module="hover.js")


def comparison_html(comparison: Comparison) -> str:
    return embed(comparison_body(comparison), module="hover.js")
