"""A dataset's count as HTML: the total, the lengths, the findings, the rows and the tokens' uses."""

from itertools import count as counting

import numpy as np
from markupsafe import Markup

from explorer.analysis.dataset.findings import RowFinding
from explorer.analysis.dataset.ledger import UNKNOWN
from explorer.analysis.dataset.result import Count
from explorer.analysis.dataset.uses import RARE_USES, UseGroup
from explorer.arrays import Ints
from explorer.views import charts, palette
from explorer.views.chips import and_more, chip, opens
from explorer.views.dataset.wording import cutoff_phrases, length_figures, row_names, total_phrases
from explorer.views.findings import action_link, example_html, finding_html, labelled
from explorer.views.marks import label
from explorer.views.markup import NOTHING, figures, html, paragraph, quiet, spaced
from explorer.views.tables import cell, grid, heading, link, row_heading
from explorer.wording import counted

USE_GROUPS = {"commonest": "Commonest", "rare": f"Used {RARE_USES} times or fewer", "never": "Never used"}
_MOST_BINS = 40
_MOST_ROWS_NAMED = 8
_CUT_COLOUR = palette.CATEGORIES[4]


def _figures(phrases: list[str], name: str) -> Markup:
    return html(t'<div class="heading {name}" data-testid="{name}">{figures(phrases)}</div>')


def total_body(count: Count) -> Markup:
    return _figures(total_phrases(count), "total") + quiet(str(count.read)) + quiet(count.caveat)


def histogram(count: Count) -> charts.Chart:
    """A few very long rows share the last column, or they would squeeze the rest into one."""
    lengths, longest = count.lengths.tokens, count.lengths.percentile(100)
    reach = min(longest, 2 * count.lengths.percentile(99))
    widths = (first * 10**power for power in counting() for first in (1, 2, 5))
    width = next(width for width in widths if reach <= width * _MOST_BINS)
    bins = max(-(-reach // width), 1)
    sizes = np.bincount(np.clip((lengths - 1) // width, 0, bins)).tolist()
    marks = []
    for index, size in enumerate(sizes):
        low, high = index * width + 1, longest if index == bins else (index + 1) * width
        is_cut = count.max_length is not None and low > count.max_length
        span = f"{high:,}" if low == high else f"{low:,} to {high:,}"
        name, tip = f">{low - 1:,}" if index == bins else f"{high:,}", f"{span} tokens: {counted(size, 'row')}"
        marks.append(charts.Mark(name, tip, size, _CUT_COLOUR if is_cut else palette.ACCENT))
    is_in_view = count.max_length is not None and count.max_length < min(longest, bins * width + 1)
    rule = (count.max_length or 0) / width / len(marks) if is_in_view else None
    return charts.columns("Rows by length, in tokens", marks, rule)


def lengths_body(count: Count, as_image: bool = False) -> Markup:
    if not len(count.lengths.tokens):
        return NOTHING
    named = (
        html(t'<span class="figure">{name} <b>{value}</b></span> ') for name, value in length_figures(count).items()
    )
    chart = charts.chart_html(histogram(count), as_image)
    return html(t'{chart}<div class="heading lengths" data-testid="lengths">{named}</div>')


def cutoff_body(count: Count) -> Markup:
    if not (phrases := cutoff_phrases(count)):
        return NOTHING
    return _figures(phrases, "cutoff") + quiet(f"If each row is cut or padded to {count.max_length:,} tokens.")


def findings_body(count: Count, links: bool = False) -> Markup:
    if not count.findings:
        return paragraph("✓ No row has a problem.", "good")
    return NOTHING.join(_finding(count, each, number, links) for number, each in enumerate(count.findings))


def _finding(count: Count, finding: RowFinding, number: int, links: bool) -> Markup:
    places = finding.places[:_MOST_ROWS_NAMED]
    names = zip(row_names(count, count.locate(places)), places.tolist(), strict=True)
    rows = [link(name, place if links else None) for name, place in names]
    rows += and_more(more := len(finding.places) - len(places))
    if links and more:
        rows.append(action_link("list", number, "List them all"))
    evidence = labelled("Rows" if len(rows) > 1 else "Row", spaced(rows)) if rows else NOTHING
    return finding_html(finding, spaced(filter(None, [evidence, example_html(finding)])))


def rows_body(count: Count, places: Ints) -> Markup:
    """A click on one opens it."""
    titles = {"tokens": "Tokens", **({"trained_tokens": "Trained"} if count.has_chats else {})}

    def row(place: int, name: str) -> list[Markup]:
        values = (int(count.columns[column][place]) for column in titles)
        codes = [each.code for each in count.findings if each.has(place)]
        notes = " ".join([*codes, count.rejections.get(place, "")])
        numbers = (cell("–" if value == UNKNOWN else f"{value:,}") for value in values)
        return [row_heading(link(name, place)), *numbers, cell(notes, "words")]

    rows = map(row, places.tolist(), row_names(count, count.locate(places)), strict=True)
    return grid("rows", map(heading, ["Row", *titles.values(), "Findings"]), rows)


def uses_body(count: Count, links: bool = False) -> Markup:
    groups = count.token_uses.groups
    seen, size = len(groups["commonest"].ids), len(groups["commonest"].ids) + len(groups["never"].ids)
    parts = (_use_group(name, groups[name], number, links) for number, name in enumerate(USE_GROUPS))
    opening = quiet(f"{seen:,} of the vocabulary's {size:,} tokens are used.")
    return html(t'{opening}<div class="gallery uses">{parts}</div>')


def _use_group(name: str, group: UseGroup, number: int, links: bool) -> Markup:
    chips = [
        chip(
            label(entry.text or entry.piece, 24),
            note=f"×{uses:,}" if uses else None,
            attributes=opens(entry) if links else NOTHING,
            tag="button" if links else "code",
        )
        for entry, uses in group.shown
    ]
    title = USE_GROUPS[name] if name == "commonest" else f"{USE_GROUPS[name]}: {len(group.ids):,}"
    if links and name != "commonest" and len(group.ids):
        chips.append(action_link("tokens", number, "List on Vocabulary"))
    return html(t'<div data-testid="uses-{name}"><p><b>{title}</b></p>{spaced(chips)}</div>')


def count_body(count: Count) -> Markup:
    parts = [total_body(count), lengths_body(count, as_image=True), cutoff_body(count), findings_body(count)]
    return NOTHING.join([*parts, uses_body(count)])
