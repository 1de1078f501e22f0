"""Vocabularies side by side: the overlap matrix, tokens by script, and the changes between two versions."""

from collections.abc import Callable
from html import escape

from explorer.analysis.overlap import Changes, Overlap, Overlaps
from explorer.analysis.tables import DataFrame
from explorer.views.compare.grid import SHEET, cell, folded, grid, heading, link, number, quiet, row_heading
from explorer.views.embed import embed
from explorer.views.marks import label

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


def matrix_body(overlaps: Overlaps, chosen: Overlap | None = None) -> str:
    """With `chosen`, each cell is a button, whose value is its pair's place in `overlaps.pairs`."""
    places = {names: place for place, names in enumerate(overlaps.pairs)}
    figures = overlaps.rows()

    def pair_cell(first: str, second: str) -> str:
        row = figures[places[first, second]]
        html = f"<b>{row['shared']:,}</b> <small>{escape(number(row['share'], 'share'))}</small>"
        look = "chosen" * (overlaps.pairs[first, second] is chosen)
        return cell(link(html, places[first, second] if chosen else None), look, heat=row["share"])

    rows = [
        [
            row_heading(escape(side.name)),
            *(
                cell(f"{side.size:,} <small>in all</small>", "blank")
                if other is side
                else pair_cell(side.name, other.name)
                for other in overlaps.sides
            ),
        ]
        for side in overlaps.sides
    ]
    headings = [heading("Tokenizer"), *(heading(side.name) for side in overlaps.sides)]
    about = "Tokens shared by meaning, and their share of the row's vocabulary." + " Click a pair." * bool(chosen)
    return f'{quiet(about)}<div class="heat-map">{grid("overlap-matrix", headings, rows)}</div>'


def listing(table: DataFrame, name: str, titles: dict[str, str] | None = None) -> str:
    """Any table of tokens, in which spaces and control characters can be seen. `titles` renames parts of headings."""
    import pandas as pd  # slow to import, and a terminal does without it

    def shown(column: str, value: object) -> str:
        if column.endswith(_SPELLED_COLUMNS):
            return cell(f"<code>{escape(label(str(value)))}</code>", "words")
        if isinstance(value, str):
            return cell(escape(value), "words")
        if value is None or value is pd.NA or isinstance(value, float):
            return cell("")
        return cell(str(value) if column.endswith(("id", "rank")) else f"{value:,}")

    def title(column: str) -> str:
        return " ".join((titles or {}).get(word, word) for word in column.capitalize().split("_"))

    rows = ([shown(str(column), value) for column, value in row.items()] for row in table.to_dict("records"))
    return f'<div class="listing">{grid(name, map(heading, map(title, table.columns)), rows)}</div>'


def pair_titles(overlap: Overlap) -> dict[str, str]:
    names = {"first": overlap.first.name, "second": overlap.second.name}
    return names | {word.capitalize(): name for word, name in names.items()}


def pair_heading(overlap: Overlap) -> str:
    first, second = (escape(side.name) for side in (overlap.first, overlap.second))
    return (
        f'<p data-testid="overlap-pair"><b>{first}</b> and <b>{second}</b> share <b>{overlap.count:,}</b> of their '
        f"{overlap.first.size:,} and {overlap.second.size:,} tokens.</p>{quiet(overlap.matching)}"
    )


def _first_rows(table: DataFrame, name: str, titles: dict[str, str] | None = None) -> str:
    more = quiet(f"The first {_SHOWN_ROWS} of {len(table):,} rows.") * (len(table) > _SHOWN_ROWS)
    return listing(table.head(_SHOWN_ROWS), name, titles) + more


def overlap_body(overlap: Overlap, versions: Overlap | None = None) -> str:
    """`versions` is the same pair, from the old one to the new, if it is to be shown as two versions."""
    body = pair_heading(overlap) + _first_rows(overlap.by_script, "by-script", pair_titles(overlap))
    versions = versions or (overlap if overlap.look_related else None)
    return body + (changes_body(versions.changes) if versions else "")


def verdict_body(changes: Changes) -> str:
    look = "good" if changes.ids_mean_the_same else "problem"
    names = f"From <b>{escape(changes.old.name)}</b> to <b>{escape(changes.new.name)}</b>"
    return f'<p class="{look}" data-testid="ids-verdict">{names}: {changes.verdict}</p>'


def changes_body(changes: Changes) -> str:
    return verdict_body(changes) + "".join(
        folded(f"{CHANGE_TITLES[name]}: {count:,}", _first_rows(getattr(changes, name), name))
        for name, count in changes.counts.items()
        if count
    )


def overlaps_body(overlaps: Overlaps, old_to_new: OldToNew | None = None, chosen: tuple[str, ...] = ()) -> str:
    """The first beside each other one, after the `chosen` pair if there is one."""
    first, *others = (side.name for side in overlaps.sides)
    pairs = [pair for names, pair in overlaps.pairs.items() if names == chosen]
    pairs += [overlaps.pairs[first, other] for other in others if {first, other} != set(chosen)]

    def pair_body(pair: Overlap) -> str:
        versions = old_to_new(pair) if old_to_new else None
        title = f"{pair.first.name} and {pair.second.name}"
        return folded(title, overlap_body(pair, overlaps.pairs[versions] if versions else None))

    return matrix_body(overlaps) + "".join(map(pair_body, pairs))


def overlap_html(overlap: Overlap) -> str:
    return embed(overlap_body(overlap), SHEET)


def overlaps_html(overlaps: Overlaps) -> str:
    return embed(overlaps_body(overlaps), SHEET)


def changes_html(changes: Changes) -> str:
    return embed(changes_body(changes), SHEET)
