"""Whether two tokenizers are the same: a verdict, and each cause with its shortest examples."""

from markupsafe import Markup

from explorer.analysis.verification.records import Cause, Example
from explorer.analysis.verification.result import Verification
from explorer.views.chips import and_more, chip, code
from explorer.views.marks import label
from explorer.views.markup import folded, html, quiet, spaced
from explorer.views.tables import cell, grid, heading, link

_MOST_EXAMPLES = 5
_MOST_TOKENS = 10


def verification_body(result: Verification, links: bool = False) -> Markup:
    """With `links`, each example is a button, whose value is its place in `result.examples`."""
    look, tick = ("good", "✓ ") if result.same else ("", "")
    places = {id(example): place for place, example in enumerate(result.examples) if links}
    causes = (_cause_html(result, cause, places) for cause in result.causes)
    notes = quiet(" ".join(result.notes))
    return html(t'<p class="verdict {look}" data-testid="same-ids">{tick}{result.verdict}</p>{causes}{notes}')


def _cause_html(result: Verification, cause: Cause, places: dict[int, int]) -> Markup:
    def row(example: Example) -> list[Markup]:
        sides = (cell(_side_html(example, side), "words") for side in (0, 1))
        return [cell(link(code(example.text), places.get(id(example))), "words", f"From {example.source}"), *sides]

    def table(examples: list[Example]) -> Markup:
        headings = map(heading, ("Shortest text", result.first.name, result.second.name))
        return html(t'<div class="listing">{grid(f"{cause.stage} examples", headings, map(row, examples))}</div>')

    first, rest = cause.examples[:_MOST_EXAMPLES], cause.examples[_MOST_EXAMPLES:]
    tables = [table(first) if first else None, folded(f"{len(rest):,} more", table(rest)) if rest else None]
    return html(
        t'<div class="finding warning" data-testid="cause" data-stage="{cause.stage}">'
        t'<b>They part at the {cause.stage}</b><p class="reasons">{cause.explanation}</p>{tables}</div>'
    )


def _side_html(example: Example, side: int) -> Markup:
    ids = example.ids[side]
    if example.stage == "decoder":
        return code(example.decoded[side])
    if not ids:
        return html(t'<span class="quiet">{"fails" if ids is None else "no token"}</span>')
    tokens = list(zip(example.pieces[side], ids, strict=False))[:_MOST_TOKENS]
    chips = (chip(html(t"<bdi>{label(piece, 24)}</bdi> "), note=token_id, tag="code") for piece, token_id in tokens)
    return spaced([*chips, *and_more(len(ids) - _MOST_TOKENS)])
