"""WordPiece, as in BERT. It has no merges, only a vocabulary, and it is greedy:

    take the longest piece that the word starts with
    go on from where that ended, now with pieces that carry the prefix `##`
    if at some point no piece fits, the whole word becomes the unknown token

So `unaffable` may become `un ##aff ##able`. It never goes back to try a shorter piece, even to save the word.
"""

from dataclasses import dataclass, replace
from typing import Self

from explorer.analysis.trace.replay import Action, Replay, moved, piece_lengths, unknown_word
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.word_tokens import Symbol


def longest_matches(engine: Engine, word: str) -> list[Symbol]:
    """The pieces found from left to right. They stop short of the word's end if it gets stuck."""
    lengths = engine.derived(piece_lengths)
    matches: list[Symbol] = []
    start = 0
    while start < len(word):
        prefix = engine.spelling.prefix if start else ""
        ends = (start + length - len(prefix) for length in lengths)
        for end in ends:
            if start < end <= len(word) and (piece := prefix + word[start:end]) in engine.vocab:
                matches.append(Symbol(engine.vocab[piece], piece, start, end))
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
        return len(self.matches) + self.gave_up

    def start_of(self, step: int) -> int:
        """Where in the word a step starts looking."""
        return self.matches[step - 2].end if step > 1 else 0

    def failed_ends(self, step: int) -> range:
        """Where the tries that failed in a step end, longest first."""
        found = self.matches[step - 1].end if step <= len(self.matches) else self.start_of(step)
        return range(0) if self.too_long else range(len(self.word), found, -1)

    def spelled(self, start: int, end: int) -> str:
        """A stretch of the word as it is looked up."""
        return (self.prefix if start or self.mid_word else "") + self.word[start:end]

    def pieces_at(self, step: int) -> list[str]:
        if step == self.last_step:
            return super().pieces_at(step)
        return [*(match.piece for match in self.matches[:step]), self.spelled(self.start_of(step + 1), len(self.word))]

    def action_at(self, step: int) -> Action | None:
        made = self.tokens if step > len(self.matches) else self.matches[max(step - 1, 0) : step]
        return Action(made[0].piece, made[0].id) if made else None

    def between(self, first: int, end: int) -> Self:
        start, word, tokens, _ = self._excerpt(first, end)
        matches = moved(self.matches[first:end], -start)
        return replace(self, word=word, tokens=tokens, matches=matches, mid_word=self.mid_word or first > 0)


def replay_wordpiece(engine: Engine, word: str) -> WordPieceReplay:
    most_chars = engine.model["max_input_chars_per_word"]
    too_long = len(word) > most_chars
    matches = [] if too_long else longest_matches(engine, word)
    tokens, lost = (matches, []) if matches and matches[-1].end == len(word) else unknown_word(engine, word)
    return WordPieceReplay(word, tokens, lost, matches, engine.spelling.prefix, most_chars, too_long)
