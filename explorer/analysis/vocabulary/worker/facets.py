"""Ways to sort tokens into groups. A chart counts a facet's groups, and a click on it selects the same groups."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.vocabulary.records import KINDS, NO_RANK
from explorer.analysis.vocabulary.worker.lineage import first_ranks, scores
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.arrays import Bools, Ints
from explorer.tokenizer.backend import Backend, once_per_backend

_NO_GROUP = -1
_LONGEST_BAR = 20
_MOST_BANDS = 40


class Facet(NamedTuple):
    groups: Ints  # for each row, a position in `labels`, or -1
    labels: list[str]

    def selects(self, labels: Collection[str]) -> Bools:
        return np.isin(self.groups, [group for group, label in enumerate(self.labels) if label in labels])

    def totals(self, weights: Ints | None = None) -> NDArray[np.int64 | np.float64]:
        counted = self.groups != _NO_GROUP
        return np.bincount(self.groups[counted], None if weights is None else weights[counted], len(self.labels))


def _length(backend: Backend, lengths: Ints) -> Facet:
    """Special and added tokens are names rather than pieces of text, so no length counts them."""
    groups = np.where(token_table(backend).is_ordinary, lengths.clip(max=_LONGEST_BAR), _NO_GROUP)
    return Facet(groups, [*map(str, range(_LONGEST_BAR)), f"{_LONGEST_BAR}+"][: groups.max(initial=0) + 1])


def _order(backend: Backend) -> Facet:
    """Equally large bands of merge ranks, or of ids for a tokenizer without merges."""
    table = token_table(backend)
    places = first_ranks(backend) if backend.spec.merges else table.ids
    rows = np.flatnonzero(table.is_ordinary & (places != NO_RANK))
    groups, labels = np.full(len(places), _NO_GROUP), []
    bands = np.array_split(rows[np.argsort(places[rows])], min(len(rows), _MOST_BANDS)) if len(rows) else []
    for group, band in enumerate(bands):
        groups[band] = group
        labels.append("–".join(dict.fromkeys(f"{places[row]:,}" for row in (band[0], band[-1]))))
    return Facet(groups, labels)


def _score(backend: Backend) -> Facet:
    """Equally wide bands. Trainers give special and byte tokens a made-up score, which is left out."""
    table, values = token_table(backend), scores(backend)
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


_MAKERS: dict[str, Callable[[Backend], Facet]] = {
    "kind": lambda backend: Facet(token_table(backend).kinds, list(KINDS)),
    "script": lambda backend: Facet(token_table(backend).scripts, token_table(backend).script_names),
    "char_length": lambda backend: _length(backend, token_table(backend).char_counts),
    "byte_length": lambda backend: _length(backend, token_table(backend).byte_counts),
    "order": _order,
    "score": _score,
}
FACETS = {name: once_per_backend(make) for name, make in _MAKERS.items()}


def tally(backend: Backend, name: str) -> dict[str, object]:
    """Columns with a row for each of a facet's groups."""
    facet = FACETS[name](backend)
    tokens = facet.totals()
    chars = facet.totals(token_table(backend).char_counts)
    return {name: facet.labels, "tokens": tokens, "mean_chars": chars / tokens.clip(min=1)}
