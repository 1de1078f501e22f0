"""Token views that need no server: for notebooks, reports and lessons."""

from markupsafe import Markup

from explorer.analysis.comparison.result import Comparison
from explorer.analysis.segmentation.cells import grapheme_edge
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.tokenizer.second_opinion import has_answered
from explorer.views.captions import caveats_html, figures_html, legend_html, notes_html, standing_html
from explorer.views.cell_markup import Chips, Style
from explorer.views.embed import embed
from explorer.views.markup import html, quiet
from explorer.views.tokens import Painting, paint

_MOST_CHARS = 10_000


def painted_end(text: str) -> int:
    return grapheme_edge(text, _MOST_CHARS)


def _panel(segmentation: Segmentation, heading: Markup, style: Style, marked: Ints | None) -> tuple[Markup, set[str]]:
    painting = paint(segmentation, 0, painted_end(segmentation.text), style, marked)
    notes = notes_html(segmentation, has_standing=marked is not None)
    return panel_html(segmentation, heading, painting, notes), painting.looks


def panel_html(segmentation: Segmentation, heading: Markup, painting: Painting, notes: Markup) -> Markup:
    text, end = segmentation.text, painted_end(segmentation.text)
    cells, chips = Markup("".join(painting.cells)), Markup(" ".join(painting.chips))
    row = chips and html(t'<div class="chips" tabindex="0">{chips}</div>')
    rest = quiet(f"The first {end:,} of {len(text):,} characters." if end < len(text) else None)
    return html(
        t'<div class="panel" data-starts="{",".join(map(str, painting.starts))}"><div class="heading">{heading}</div>'
        t'<div class="text" tabindex="0" data-testid="token-view" data-chars="{len(text)}" '
        t'data-count="{segmentation.count}"><div class="cells" style="white-space:pre-wrap">{cells}</div></div>'
        t"{row}{rest}{notes}</div>"
    )


def segmentation_body(segmentation: Segmentation, chips: Chips | None = "ids") -> Markup:
    panel, looks = _panel(segmentation, figures_html(segmentation), Style(chips, standalone=True), None)
    return html(t'{panel}<div class="legend">{legend_html(looks)}</div>')


def comparison_body(comparison: Comparison, show_invisible: bool = False, chips: Chips | None = None) -> Markup:
    marked, style = comparison.disagreement_edges, Style(chips, show_invisible, standalone=True)
    headings = (standing_html(each, is_first=index == 0) for index, each in enumerate(comparison.standings()))
    panels = [
        _panel(each, heading, style, marked) for each, heading in zip(comparison.segmentations, headings, strict=True)
    ]
    looks = {look for _, used in panels for look in used} | ({"disputed"} if len(marked) else set())
    grid = (panel for panel, _ in panels)
    return html(t'<div class="panels several-panels">{grid}</div><div class="legend">{legend_html(looks)}</div>')


def segmentation_html(segmentation: Segmentation, with_caveats: bool = True) -> str:
    caveats = caveats_html(segmentation.caveats if with_caveats else [])
    return embed(segmentation_body(segmentation) + caveats, module="hover.js")


def display_tokens_first(segmentation: Segmentation) -> None:
    """In IPython. transformers takes seconds to answer the first time, and the tokens do not wait for that."""
    from IPython.display import display

    def bundle(with_caveats: bool) -> dict[str, str]:
        return {"text/plain": repr(segmentation), "text/html": segmentation_html(segmentation, with_caveats)}

    must_wait = segmentation.tokenizer.files.is_for_transformers and not has_answered(segmentation.tokenizer)
    shown = display(bundle(with_caveats=not must_wait), raw=True, display_id=True)
    if must_wait and segmentation.caveats:
        shown.update(bundle(with_caveats=True), raw=True)


def comparison_html(comparison: Comparison) -> str:
    caveats = [
        caveat._replace(message=f"{each.tokenizer.name}: {caveat.message}")
        for each in comparison.segmentations
        for caveat in each.caveats
    ]
    return embed(comparison_body(comparison) + caveats_html(caveats), module="hover.js")
