"""Vocabularies side by side: the overlap matrix, tokens by script, and the changes between two versions."""

from collections.abc import Callable

from markupsafe import Markup

from explorer.analysis.overlap.changes import Changes
from explorer.analysis.overlap.result import Overlap, Overlaps
from explorer.analysis.tables import DataFrame
from explorer.views.chips import code
from explorer.views.markup import NOTHING, folded, html, quiet
from explorer.views.tables import cell, first_of_rows, grid, heading, link, number, row_heading

# The names of a pair's old and new version, or None if it is not taken for two versions.
OldToNew = Callable[[Overlap], tuple[str, str] | None]

CHANGE_TITLES = {
    "added": "Tokens added",
    "removed": "Tokens removed",
    "renumbered": "Tokens renumbered",
    "reassigned": "Ids with another meaning",
    "merges": "Merges changed",
    "settings": "Settings changed",
}
_SHOWN_ROWS = 12
_SPELLED_COLUMNS = ("text", "piece", "left", "right")


def matrix_body(overlaps: Overlaps, chosen: Overlap | None = None) -> Markup:
    """With `chosen`, each cell is a button, whose value is its pair's place in `overlaps.pairs`."""
    places = {names: place for place, names in enumerate(overlaps.pairs)}
    counts, sizes = overlaps.rows(), {side.name: side.size for side in overlaps.sides}

    def pair_cell(first: str, second: str) -> Markup:
        if first == second:
            return cell(html(t"{sizes[first]:,} <small>in all</small>"), "blank")
        row = counts[places[first, second]]
        content = html(t"<b>{row['shared']:,}</b> <small>{number(row['share'], 'share')}</small>")
        look = "chosen" if overlaps.pairs[first, second] is chosen else ""
        return cell(link(content, places[first, second] if chosen else None), look, heat=row["share"])

    rows = [[row_heading(name), *(pair_cell(name, other) for other in sizes)] for name in sizes]
    headings = [heading("Tokenizer"), *(heading(side.name) for side in overlaps.sides)]
    about = "Tokens shared by meaning, and their share of the row's vocabulary." + (" Click a pair." if chosen else "")
    return html(t'{quiet(about)}<div class="heat-map">{grid("overlap-matrix", headings, rows)}</div>')


def listing(table: DataFrame, name: str, titles: dict[str, str] | None = None) -> Markup:
    """Any table of tokens, in which spaces and control characters can be seen. `titles` renames parts of headings."""
    import pandas as pd  # slow to import, and a terminal does without it

    def shown(column: str, value: object) -> Markup:
        if column.endswith(_SPELLED_COLUMNS):
            return cell(code(str(value)), "words")
        if isinstance(value, str):
            return cell(value, "words")
        if value is None or value is pd.NA or isinstance(value, float):
            return cell("")
        return cell(str(value) if column.endswith(("id", "rank")) else f"{value:,}")

    def title(column: str) -> str:
        return " ".join((titles or {}).get(word, word) for word in column.capitalize().split("_"))

    rows = ([shown(str(column), value) for column, value in row.items()] for row in table.to_dict("records"))
    return html(t'<div class="listing">{grid(name, map(heading, map(title, table.columns)), rows)}</div>')


def pair_titles(overlap: Overlap) -> dict[str, str]:
    names = {"first": overlap.first.name, "second": overlap.second.name}
    return names | {word.capitalize(): name for word, name in names.items()}


def pair_heading(overlap: Overlap) -> Markup:
    first, second = overlap.first.name, overlap.second.name
    return html(
        t'<p data-testid="overlap-pair"><b>{first}</b> and <b>{second}</b> share <b>{overlap.count:,}</b> of their '
        t"{overlap.first.size:,} and {overlap.second.size:,} tokens.</p>{quiet(overlap.matching)}"
    )


def _first_rows(table: DataFrame, name: str, titles: dict[str, str] | None = None) -> Markup:
    return listing(table.head(_SHOWN_ROWS), name, titles) + first_of_rows(_SHOWN_ROWS, len(table))


def overlap_body(overlap: Overlap, versions: Overlap | None = None) -> Markup:
    """`versions` is the same pair, from the old one to the new, if it is to be shown as two versions."""
    body = pair_heading(overlap) + _first_rows(overlap.by_script, "by-script", pair_titles(overlap))
    versions = versions or (overlap if overlap.look_related else None)
    return body + (changes_body(versions.changes) if versions else "")


def verdict_body(changes: Changes) -> Markup:
    look = "good" if changes.ids_mean_the_same else "problem"
    names = html(t"From <b>{changes.old.name}</b> to <b>{changes.new.name}</b>")
    return html(t'<p class="{look}" data-testid="ids-verdict">{names}: {changes.verdict}</p>')


def changes_body(changes: Changes) -> Markup:
    return verdict_body(changes) + NOTHING.join(
        folded(f"{CHANGE_TITLES[name]}: {count:,}", _first_rows(getattr(changes, name), name))
        for name, count in changes.counts.items()
        if count
    )


def overlaps_body(overlaps: Overlaps, old_to_new: OldToNew | None = None, chosen: tuple[str, ...] = ()) -> Markup:
    """The first beside each other one, after the `chosen` pair if there is one."""
    first, *others = (side.name for side in overlaps.sides)
    pairs = [pair for names, pair in overlaps.pairs.items() if names == chosen]
    pairs += [overlaps.pairs[first, other] for other in others if {first, other} != set(chosen)]

    def pair_body(pair: Overlap) -> Markup:
        versions = old_to_new(pair) if old_to_new else None
        title = f"{pair.first.name} and {pair.second.name}"
        return folded(title, overlap_body(pair, overlaps.pairs[versions] if versions else None))

    return matrix_body(overlaps) + NOTHING.join(map(pair_body, pairs))
