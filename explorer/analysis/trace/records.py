"""What a worker reports of a trace."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.trace.replay import Replay, ReplayStep
from explorer.display import Displayable
from explorer.tokenizer.pieces import Spelling


@dataclass(frozen=True, eq=False, repr=False)
class WordTrace(Displayable, view="stepper:word_html"):
    """One word of the text, as the pre-tokenizer cut it, and the steps from it to its tokens."""

    replay: Replay  # shared by all occurrences of the word
    spelling: Spelling
    start: int  # where it is in the text
    end: int
    token_starts: list[int]
    is_part: bool = False  # whether this is only some of a long word's tokens

    def __repr__(self) -> str:
        return f"<Word {self.text[:60]!r}: {self.replay.last_step:,} steps to {len(self.replay.tokens):,} tokens>"

    @property
    def text(self) -> str:
        return self.replay.word

    @property
    def ids(self) -> list[int]:
        return [token.id for token in self.replay.tokens]

    @cached_property
    def steps(self) -> list[ReplayStep]:
        """The first is the starting state, and the last has the word's tokens."""
        return [ReplayStep(self.replay, number) for number in range(self.replay.last_step + 1)]


class MergeRow(NamedTuple):
    rank: int
    left: str
    right: str
    piece: str
    text: str  # what the piece means
    id: int
    replaced_by: int | None  # a pair that is listed again later has only the later rank


# The columns of a table with a row for every piece that is a token at some N, in the order of the text.
ID, START, END, MADE, MERGED = range(5)
Lifetimes = NDArray[np.uint32]
