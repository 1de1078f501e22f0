"""What the four models' records have in common."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from explorer.tokenizer.spec import Spec
from explorer.tokenizer.symbols import Symbol


@dataclass(frozen=True, eq=False)
class Replay:
    """How one word became tokens.

    A record holds only what changed at each step. Keeping the whole word for each would take quadratic memory.
    """

    word: str  # as the model gets it, so in the spelling of pieces
    tokens: list[Symbol]
    lost: list[int]  # positions in the word of characters that end up in no token

    @property
    def last_step(self) -> int:
        """Step 0 is the word before the model has done anything."""
        return 0

    def pieces_at(self, step: int) -> list[str]:
        return [token.piece for token in self.tokens] if step == self.last_step else [self.word]

    def action_at(self, step: int) -> StepAction | None:
        """What the model did to reach a step, if that made a piece."""
        return None

    def between(self, first: int, end: int) -> Self:
        """The record of `tokens[first:end]` alone, for looking at a long word part by part."""
        return self

    def _excerpt(self, first: int, end: int) -> tuple[int, str, list[Symbol], list[int]]:
        """Where in the word some tokens start, and their own `word`, `tokens` and `lost`."""
        start = min(token.start for token in self.tokens[first:end]) if first else 0
        stop = len(self.word)
        if end < len(self.tokens):
            stop = max(self.tokens[end].start, *(token.end for token in self.tokens[first:end]))
        lost = [index - start for index in self.lost if start <= index < stop]
        return start, self.word[start:stop], moved(self.tokens[first:end], -start), lost


class AddedTokenReplay(Replay):
    """An added token is cut out of the text beforehand, and never reaches the model."""


class StepAction(NamedTuple):
    piece: str
    id: int | None
    rank: int | None = None  # BPE: the merge's place in the table, from 1
    score: float | None = None  # Unigram: the piece's log probability


@dataclass(frozen=True, repr=False)
class ReplayStep:
    replay: Replay
    number: int

    def __repr__(self) -> str:
        return f"<Step {self.number}: {' '.join(self.pieces)[:200]}>"

    @property
    def pieces(self) -> list[str]:
        """The word after this step, as the file spells its pieces."""
        return self.replay.pieces_at(self.number)

    @property
    def action(self) -> StepAction | None:
        return self.replay.action_at(self.number)


def moved(symbols: Iterable[Symbol], by: int) -> list[Symbol]:
    return [symbol._replace(start=symbol.start + by, end=symbol.end + by) for symbol in symbols]


def unknown_word(spec: Spec, word: str) -> tuple[list[Symbol], list[int]]:
    """The tokens and lost characters of a word that the model gives up on. (The library raises, where we lose it.)"""
    if spec.unknown_id is None:
        return [], list(range(len(word)))
    return [Symbol(spec.unknown_id, spec.unknown_piece or "", 0, len(word))], []
