"""WordPiece, as in `algorithms/wordpiece.py`, but trying only the lengths that some piece has."""

from dataclasses import dataclass, replace
from typing import Self

from explorer.analysis.trace.replay import Replay, StepAction, moved, unknown_word
from explorer.tokenizer.spec import Spec
from explorer.tokenizer.symbols import Symbol


def longest_matches(spec: Spec, word: str) -> list[Symbol]:
    """The pieces found from left to right. They stop short of the word's end if it gets stuck."""
    lengths = spec.piece_lengths
    matches: list[Symbol] = []
    start = 0
    while start < len(word):
        prefix = spec.spelling.prefix if start else ""
        ends = (start + length - len(prefix) for length in lengths)
        for end in ends:
            if start < end <= len(word) and (piece := prefix + word[start:end]) in spec.vocab:
                matches.append(Symbol(spec.vocab[piece], piece, start, end))
                start = end
                break
        else:
            break
    return matches


@dataclass(frozen=True, eq=False)
class WordPieceReplay(Replay):
    """Step n looks for the nth piece."""

    matches: list[Symbol]
    prefix: str
    most_chars: int  # a longer word is unknown without a try
    too_long: bool
    mid_word: bool = False  # whether this is a later part of a word

    @property
    def gave_up(self) -> bool:
        return self.start_of(len(self.matches) + 1) < len(self.word)

    @property
    def last_step(self) -> int:
        return len(self.matches) + 1 if self.gave_up else len(self.matches)

    def start_of(self, step: int) -> int:
        """Where in the word a step starts looking."""
        return self.matches[step - 2].end if step > 1 else 0

    def failed_ends(self, step: int) -> range:
        """Where the tries that failed in a step end, longest first."""
        found = self.matches[step - 1].end if step <= len(self.matches) else self.start_of(step)
        return range(0) if self.too_long else range(len(self.word), found, -1)

    def spelled(self, start: int, end: int) -> str:
        """A part of the word as it is looked up."""
        return (self.prefix if start or self.mid_word else "") + self.word[start:end]

    def pieces_at(self, step: int) -> list[str]:
        if step == self.last_step:
            return super().pieces_at(step)
        return [*(match.piece for match in self.matches[:step]), self.spelled(self.start_of(step + 1), len(self.word))]

    def action_at(self, step: int) -> StepAction | None:
        made = self.tokens if step > len(self.matches) else self.matches[max(step - 1, 0) : step]
        return StepAction(made[0].piece, made[0].id) if made else None

    def between(self, first: int, end: int) -> Self:
        start, word, tokens, _ = self._excerpt(first, end)
        matches = moved(self.matches[first:end], -start)
        return replace(self, word=word, tokens=tokens, matches=matches, mid_word=self.mid_word or first > 0)


def replay_wordpiece(spec: Spec, most_chars: int, word: str) -> WordPieceReplay:
    too_long = len(word) > most_chars
    matches = [] if too_long else longest_matches(spec, word)
    tokens, lost = (matches, []) if matches and matches[-1].end == len(word) else unknown_word(spec, word)
    return WordPieceReplay(word, tokens, lost, matches, spec.spelling.prefix, most_chars, too_long)
