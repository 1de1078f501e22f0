"""WordLevel, the simplest model: a word is either in the vocabulary or unknown. It is never split."""

from dataclasses import dataclass

from explorer.analysis.trace.replay import Replay, StepAction, unknown_word
from explorer.tokenizer.spec import Spec
from explorer.tokenizer.symbols import Symbol


@dataclass(frozen=True, eq=False)
class LookUp(Replay):
    found: bool

    @property
    def last_step(self) -> int:
        return 1

    def action_at(self, step: int) -> StepAction | None:
        return StepAction(self.tokens[0].piece, self.tokens[0].id) if step and self.tokens else None


def replay_wordlevel(spec: Spec, word: str) -> LookUp:
    if word in spec.vocab:
        return LookUp(word, [Symbol(spec.vocab[word], word, 0, len(word))], [], found=True)
    return LookUp(word, *unknown_word(spec, word), found=False)
