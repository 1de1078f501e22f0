"""What workers report of a training run."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.arrays import Ints


class Counts(NamedTuple):
    top: Ints  # for each merge, the commonest pairs before it, as (left id, right id, count); spare rows are zero
    tokens: Ints  # the corpus's length in tokens at the start, and after each merge


@dataclass(frozen=True)
class SampleToken:
    id: int
    text: str  # with \xNN for bytes that are not whole characters; for the unknown token, what it stands for
    kind: str
    start: int  # `start` and `end` count the sample's bytes or characters, whichever the alphabet is
    end: int
    born: int = 0  # the merge that made it; 0 for a symbol of the alphabet
    merged: int | None = None  # the merge that made it part of a longer token

    def lives_at(self, step: int) -> bool:
        return self.born <= step and (self.merged is None or step < self.merged)
