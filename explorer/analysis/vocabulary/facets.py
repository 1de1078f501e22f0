"""Ways to sort tokens into groups. A chart counts a facet's groups, and a click on it selects the same groups."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from explorer.analysis.vocabulary.lineage import NO_RANK, first_ranks, scores
from explorer.analysis.vocabulary.table import KINDS, Bools, token_table
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine

_NO_GROUP = -1
_LONGEST_BAR = 20
_MOST_BANDS = 40


class Facet(NamedTuple):
    groups: Ints  # for each row, a position in `labels`, or -1
    labels: list[str]

    def selects(self, labels: Collection[str]) -> Bools:
        return np.isin(self.groups, [group for group, label in enumerate(self.labels) if label in labels])

    def totals(self, weights: Ints | None = None) -> Any:
        counted = self.groups != _NO_GROUP
        return np.bincount(self.groups[counted], None if weights is None else weights[counted], len(self.labels))


def _kind(engine: Engine) -> Facet:
    return Facet(engine.derived(token_table).kinds, list(KINDS))


def _script(engine: Engine) -> Facet:
    table = engine.derived(token_table)
    return Facet(table.scripts, table.script_names)


def _length(engine: Engine, lengths: Ints) -> Facet:
    """Special and added tokens are names rather than pieces of text, so no length counts them."""
    groups = np.where(engine.derived(token_table).is_ordinary, lengths.clip(max=_LONGEST_BAR), _NO_GROUP)
    return Facet(groups, [*map(str, range(_LONGEST_BAR)), f"{_LONGEST_BAR}+"][: groups.max(initial=0) + 1])


def _char_length(engine: Engine) -> Facet:
    return _length(engine, engine.derived(token_table).char_counts)


def _byte_length(engine: Engine) -> Facet:
    return _length(engine, engine.derived(token_table).byte_counts)


def _order(engine: Engine) -> Facet:
    """Equally large bands of merge ranks, or of ids for a tokenizer without merges."""
    table = engine.derived(token_table)
    places = engine.derived(first_ranks) if engine.model.get("merges") else table.ids
    rows = np.flatnonzero(table.is_ordinary & (places != NO_RANK))
    groups, labels = np.full(len(places), _NO_GROUP), []
    bands = np.array_split(rows[np.argsort(places[rows])], min(len(rows), _MOST_BANDS)) if len(rows) else []
    for group, band in enumerate(bands):
        groups[band] = group
        labels.append("–".join(dict.fromkeys(f"{places[row]:,}" for row in (band[0], band[-1]))))
    return Facet(groups, labels)


def _score(engine: Engine) -> Facet:
    """Equally wide bands. Trainers give special and byte tokens a made-up score, which is left out."""
    table, values = engine.derived(token_table), engine.derived(scores)
    scored = table.is_ordinary & ~table.is_kind("single byte") & ~np.isnan(values)
    if not scored.any():
        return Facet(np.full(len(values), _NO_GROUP), [])
    # Some files hold a few scores like -1e30, which would squeeze all the others into one band.
    values = values.clip(-100, 100)
    spread = np.ptp(values[scored])
    width = next(width for width in (0.1, 0.25, 0.5, 1, 2, 5) if spread <= width * _MOST_BANDS)
    bands = np.floor(np.where(scored, values, 0) / width).astype(np.int64)
    lowest, highest = bands[scored].min(), bands[scored].max()
    labels = [f"{band * width:g} to {(band + 1) * width:g}" for band in range(lowest, highest + 1)]
    return Facet(np.where(scored, bands - lowest, _NO_GROUP), labels)


FACETS: dict[str, Callable[[Engine], Facet]] = {
    "kind": _kind,
    "script": _script,
    "char_length": _char_length,
    "byte_length": _byte_length,
    "order": _order,
    "score": _score,
}


def tally(engine: Engine, name: str) -> dict[str, Any]:
    """Columns with a row for each of a facet's groups."""
    facet = engine.derived(FACETS[name])
    tokens = facet.totals()
    chars = facet.totals(engine.derived(token_table).char_counts)
    return {name: facet.labels, "tokens": tokens, "mean_chars": chars / tokens.clip(min=1)}
