"""Several tokenizers on one text, aligned by position in that text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.analysis.comparison.boundaries import PLACES, boundaries
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.whitespace import destroyed_in
from explorer.arrays import Bools, Ints, code_points, tallied
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.loading import Source, load_all

_WHITESPACE = [code for code in range(0x3001) if chr(code).isspace()]


class Standing(NamedTuple):
    """One tokenizer's result, beside the first tokenizer's."""

    tokenizer: str
    tokens: int
    difference: int
    agreement: float
    lost_chars: int
    unknown_chars: int
    removed_chars: int  # apart from whitespace
    destroyed_whitespace: int


@dataclass(frozen=True, eq=False)
class Comparison(Displayable, view="static:comparison_html"):
    segmentations: tuple[Segmentation, ...]

    @property
    def text(self) -> str:
        return self.segmentations[0].text

    @cached_property
    def _is_space(self) -> Bools:
        return np.isin(code_points(self.text), _WHITESPACE)

    @cached_property
    def _boundaries(self) -> list[Ints]:
        return [boundaries(segmentation, self._is_space) for segmentation in self.segmentations]

    def agreement(self, first: int, second: int) -> float:
        """Token boundaries that the two tokenizers share, over those that either has. It is 1 only for equal splits."""
        ours, theirs = self._boundaries[first], self._boundaries[second]
        either = len(ours) if first == second else len(tallied(np.concatenate([ours, theirs]))[0])
        return (len(ours) + len(theirs) - either) / either if either else 1.0

    @cached_property
    def disagreements(self) -> list[tuple[int, int]]:
        """The spans that the tokenizers split differently, each from one shared boundary to the next."""
        return [(start, end) for start, end in self.disagreement_edges.tolist()]

    @cached_property
    def disagreement_edges(self) -> Ints:
        found, holders = tallied(np.concatenate(self._boundaries))
        is_shared, length = holders == len(self.segmentations), len(self.text)
        shared = tallied(np.concatenate([[0], found[is_shared & (found % PLACES == 0)] // PLACES, [length]]))[0]
        positions = (found[~is_shared] // PLACES).clip(max=length - 1)
        disputed = tallied(shared.searchsorted(positions, side="right") - 1)[0]
        starts, ends = shared[disputed], shared[disputed + 1]
        # The space before a word is left out, unless it is what they disagree about.
        is_about_space = positions[positions.searchsorted(starts)] <= starts + 1
        return np.column_stack([starts + (self._is_space[starts] & ~is_about_space), ends])

    def standings(self) -> list[Standing]:
        return [
            Standing(
                segmentation.tokenizer.name,
                segmentation.count,
                segmentation.count - self.segmentations[0].count,
                self.agreement(0, index),
                len(segmentation.alignment.lost),
                len(segmentation.unknown_positions),
                len(segmentation.removed_nonblank),
                destroyed_in(segmentation),
            )
            for index, segmentation in enumerate(self.segmentations)
        ]

    @property
    def summary(self) -> DataFrame:
        return data_frame(self.standings())


def compare(
    tokenizers: Iterable[Source], text: str, add_special_tokens: bool = False, *, plain_specials: bool = False
) -> Comparison:
    """Segment one text with each tokenizer. The post-processor's tokens are left out unless asked for."""
    loaded = load_all(tokenizers)
    if not loaded:
        raise ExplorerError("Give at least one tokenizer to compare.")
    return Comparison(tuple(segment(each, text, add_special_tokens, plain_specials=plain_specials) for each in loaded))
