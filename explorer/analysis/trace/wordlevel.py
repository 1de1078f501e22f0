"""WordLevel, the simplest model: a word is either in the vocabulary or unknown. It is never split."""

from dataclasses import dataclass

from explorer.analysis.trace.replay import Action, Replay, unknown_word
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.word_tokens import Symbol


@dataclass(frozen=True, eq=False)
class LookUp(Replay):
    found: bool

    @property
    def last_step(self) -> int:
        return 1

    def action_at(self, step: int) -> Action | None:
        return Action(self.tokens[0].piece, self.tokens[0].id) if step and self.tokens else None


def replay_wordlevel(engine: Engine, word: str) -> LookUp:
    if word in engine.vocab:
        return LookUp(word, [Symbol(engine.vocab[word], word, 0, len(word))], [], found=True)
    return LookUp(word, *unknown_word(engine, word), found=False)
