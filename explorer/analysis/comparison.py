"""Several tokenizers on one text, aligned by position in that text."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.analysis.segmentation import Segmentation, segment
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.cuts import code_points
from explorer.tokenizer.sources import load_all

if TYPE_CHECKING:
    import pandas as pd

_WHITESPACE = [code for code in range(0x3001) if chr(code).isspace()]


class Standing(NamedTuple):
    """One tokenizer's result, beside the first tokenizer's."""

    tokenizer: str
    tokens: int
    difference: int
    agreement: float
    lost_chars: int
    unknown_chars: int


@dataclass(frozen=True, eq=False)
class Comparison(Displayable):
    view = "explorer.views.static:comparison_html"

    segmentations: tuple[Segmentation, ...]

    @property
    def text(self) -> str:
        return self.segmentations[0].text

    @cached_property
    def _is_space(self) -> np.ndarray:
        return np.isin(code_points(self.text), _WHITESPACE)

    @cached_property
    def _starts(self) -> Ints:
        """For each tokenizer and character, how many tokens start there.

        A token starts at its first character that is not whitespace, so `Ġthe`, `▁the` and `the` start alike.
        """
        length = len(self.text)
        next_solid = np.where(self._is_space, length, np.arange(length))
        next_solid = np.minimum.accumulate(next_solid[::-1])[::-1]
        rows = []
        for part in (segmentation.alignment for segmentation in self.segmentations):
            starts, ends = part.starts[part.starts < part.ends], part.ends[part.starts < part.ends]
            solid = next_solid[starts]
            rows.append(np.bincount(np.where(solid < ends, solid, starts), minlength=length))
        return np.array(rows)

    def agreement(self, first: int, second: int) -> float:
        """Token boundaries that the two tokenizers share, over those that either has."""
        pair = self._starts[[first, second]]
        either = pair.max(axis=0).sum()
        return float(pair.min(axis=0).sum() / either) if either else 1.0

    @cached_property
    def disagreements(self) -> list[tuple[int, int]]:
        """The spans that the tokenizers split differently, each from one shared boundary to the next."""
        return [(start, end) for start, end in self.disagreement_edges.tolist()]

    @cached_property
    def disagreement_edges(self) -> Ints:
        fewest, most, length = self._starts.min(axis=0), self._starts.max(axis=0), len(self.text)
        shared = np.unique(np.concatenate([[0], np.flatnonzero(fewest), [length]]))
        disputed = np.unique(shared.searchsorted(np.flatnonzero(fewest != most), side="right") - 1)
        starts, ends = shared[disputed], shared[disputed + 1]
        # The space before the next word belongs to that word.
        trailing = self._is_space[ends - 1] & (most[ends - 1] == 0) & (ends - 1 > starts)
        return np.column_stack([starts, ends - trailing])

    def standings(self) -> list[Standing]:
        return [
            Standing(
                segmentation.tokenizer.name,
                segmentation.count,
                segmentation.count - self.segmentations[0].count,
                self.agreement(0, index),
                len(segmentation.alignment.lost),
                len(segmentation.unknown_positions),
            )
            for index, segmentation in enumerate(self.segmentations)
        ]

    @property
    def summary(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and the command line and live typing do without it

        return pd.DataFrame(self.standings())


def compare(tokenizers: Iterable[Any], text: str, add_special_tokens: bool = False) -> Comparison:
    """Segment one text with each tokenizer. Template tokens are left out unless asked for."""
    loaded = load_all(tokenizers)
    if not loaded:
        raise ExplorerError("Give at least one tokenizer to compare.")
    return Comparison(tuple(segment(tokenizer, text, add_special_tokens) for tokenizer in loaded))
