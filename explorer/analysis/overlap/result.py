"""`explorer.overlap`: the tokens that vocabularies share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, TypedDict

import numpy as np

from explorer.analysis.overlap.changes import Changes, changes
from explorer.analysis.overlap.matching import DIFFERENT_MARKS, SAME_MARKS, match, pair_up, unmatched
from explorer.analysis.overlap.sides import Side, paired
from explorer.analysis.overlap.worker.lexicon import lexicon
from explorer.analysis.tables import DataFrame, data_frame
from explorer.arrays import Ints
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.loading import Source, load_all

Part = Literal["shared", "only_first", "only_second"]
_ALL = slice(None)
_MOST = 0.8
PARTS: tuple[Part, ...] = ("shared", "only_first", "only_second")


@dataclass(frozen=True, eq=False, repr=False)
class Overlap(Displayable, view="compare.overlap:overlap_body"):
    first: Side
    second: Side
    rows: tuple[Ints, Ints]  # the partners in each vocabulary

    def __repr__(self) -> str:
        return f"<Overlap of {self.first.name} and {self.second.name}: {self.count:,} shared tokens>"

    @property
    def count(self) -> int:
        return len(self.rows[0])

    @property
    def matching(self) -> str:
        """How tokens were matched, in words."""
        return SAME_MARKS if self.first.lexicon.marks == self.second.lexicon.marks else DIFFERENT_MARKS

    @cached_property
    def shared(self) -> DataFrame:
        """One row a token that both have, with its id and piece in each."""
        return self.tokens("shared")

    @cached_property
    def only_first(self) -> DataFrame:
        return self.tokens("only_first")

    @cached_property
    def only_second(self) -> DataFrame:
        return self.tokens("only_second")

    def tokens(self, part: Part, script: str | None = None, page: slice = _ALL) -> DataFrame:
        """A part, its tokens in one script, or a page of those. Special tokens and single characters come last."""
        side, rows = self._part(part)
        chosen = np.flatnonzero(side.in_script(script)[rows])
        chosen = chosen[np.argsort(side.lexicon.is_basic[rows[chosen]], kind="stable")][page]
        if part == "shared":
            return paired(self.first.tokens(rows[chosen]), self.second.tokens(self.rows[1][chosen]), "first", "second")
        return side.tokens(rows[chosen])

    @cached_property
    def by_script(self) -> DataFrame:
        """How many tokens of each script are shared, and how many only one has."""
        counts = {part: side.script_counts(rows) for part in PARTS for side, rows in [self._part(part)]}
        table = data_frame(counts).fillna(0).astype(int).rename_axis("script")
        return table.loc[table.sum(axis=1).sort_values(ascending=False, kind="stable").index].reset_index()

    @cached_property
    def changes(self) -> Changes:
        """The second tokenizer, seen as a new version of the first."""
        return changes(self.first, self.second)

    @cached_property
    def look_related(self) -> bool:
        """Whether these could be two versions of one tokenizer: the same kind, with most of the smaller shared."""
        first, second = self.first.tokenizer.outline, self.second.tokenizer.outline
        smaller, larger = sorted([self.first.size, self.second.size])
        if first.model != second.model:
            return False
        if first.spelling == second.spelling:
            return self.count >= _MOST * smaller
        # A repair of the pipeline changes how the same pieces are read.
        return smaller >= _MOST * larger and self._same_pieces >= _MOST * smaller

    @property
    def extension(self) -> str | None:
        """The name of the one that has all the other's pieces and more, if either does."""
        smaller, larger = sorted([self.first, self.second], key=lambda side: side.size)
        return larger.name if self._same_pieces == smaller.size < larger.size else None

    @cached_property
    def _same_pieces(self) -> int:
        return len(pair_up(self.first.pieces, self.second.pieces)[0])

    def _part(self, part: Part) -> tuple[Side, Ints]:
        if part == "shared":
            return self.first, self.rows[0]
        side, rows = (self.first, self.rows[0]) if part == "only_first" else (self.second, self.rows[1])
        return side, unmatched(rows, side.size)


class OverlapRow(TypedDict):
    tokenizer: str
    other: str
    size: int
    shared: int
    share: float


@dataclass(frozen=True, eq=False, repr=False)
class Overlaps(Displayable, view="compare.overlap:overlaps_body"):
    """Each pair of several tokenizers."""

    sides: tuple[Side, ...]
    pairs: dict[tuple[str, str], Overlap]  # both ways round

    def __repr__(self) -> str:
        return f"<Overlaps of {', '.join(side.name for side in self.sides)}>"

    def rows(self) -> list[OverlapRow]:
        return [
            {"tokenizer": a, "other": b, "size": size, "shared": pair.count, "share": pair.count / (size or 1)}
            for (a, b), pair in self.pairs.items()
            for size in [pair.first.size]
        ]

    @property
    def summary(self) -> DataFrame:
        """For each ordered pair, how many tokens are shared, and what share of the first's vocabulary that is."""
        return data_frame(self.rows())


def overlaps(tokenizers: Iterable[Source]) -> Overlaps:
    sides = tuple(Side(tokenizer, tokenizer.run(lexicon)) for tokenizer in load_all(tokenizers))
    if len(sides) < 2:
        raise ExplorerError("Overlap takes at least two tokenizers.")
    pairs = {}
    for first, second in combinations(sides, 2):
        a, b = match(first.lexicon, second.lexicon)
        order = np.argsort(b)
        pairs[first.name, second.name] = Overlap(first, second, (a, b))
        pairs[second.name, first.name] = Overlap(second, first, (b[order], a[order]))
    names = [side.name for side in sides]
    return Overlaps(sides, {(a, b): pairs[a, b] for a in names for b in names if a != b})


def overlap(first: Source, second: Source) -> Overlap:
    """The tokens that two tokenizers share by meaning, so that `Ġthe` and `▁the` are one token."""
    return next(iter(overlaps([first, second]).pairs.values()))
