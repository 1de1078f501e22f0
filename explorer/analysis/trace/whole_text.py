"""Replay the model on every word of a text, and check that it ends where the library does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING

from explorer.analysis.segmentation import Segmentation
from explorer.analysis.text import check_text
from explorer.analysis.trace.bpe import replay_bpe
from explorer.analysis.trace.replay import Action, AddedToken, Replay, Step
from explorer.analysis.trace.unigram import replay_unigram
from explorer.analysis.trace.wordlevel import replay_wordlevel
from explorer.analysis.trace.wordpiece import replay_wordpiece
from explorer.display import Displayable
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.encoding import align
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import Spelling
from explorer.tokenizer.sources import load
from explorer.tokenizer.word_tokens import Symbol
from explorer.tokenizer.words import Word, words

if TYPE_CHECKING:
    import pandas as pd

# A worker's budget is set for the library's speed, and a replay with its record costs this many times more.
REPLAY_COST = 4
MODELS: dict[str, Callable[[Engine, str], Replay]] = {
    "BPE": replay_bpe,
    "WordPiece": replay_wordpiece,
    "Unigram": replay_unigram,
    "WordLevel": replay_wordlevel,
}


@dataclass(frozen=True, eq=False, repr=False)
class WordTrace(Displayable):
    """One word of the text, as the pre-tokenizer cut it, and the steps from it to its tokens."""

    view = "explorer.views.stepper:word_html"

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
    def steps(self) -> list[Step]:
        """The first is the starting state, and the last has the word's tokens."""
        return [Step(self.replay, number) for number in range(self.replay.last_step + 1)]


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Displayable):
    view = "explorer.views.stepper:trace_html"

    words: list[WordTrace]
    segmentation: Segmentation  # the library's own answer
    dropout: float | None  # the file's setting, which neither the replay nor `segmentation` applies

    def __repr__(self) -> str:
        name = self.segmentation.tokenizer.name
        return f"<Trace of {len(self.words):,} words into {len(self.ids):,} tokens by {name}>"

    @cached_property
    def ids(self) -> list[int]:
        """Where the replay ends."""
        # An odd template can leave the text out, or repeat it, even when it adds no tokens.
        return [token.id for word in self.words for token in word.replay.tokens] * len(self.segmentation.template)

    @property
    def agrees(self) -> bool:
        """Whether the replay ends with the library's ids. Anything else is a fault in the replay."""
        return self.ids == self.segmentation.ids

    @cached_property
    def table(self) -> "pd.DataFrame":
        """One row for each step that makes a piece."""
        import pandas as pd  # slow to import, and workers do without it

        rows = [
            (index, step, *action)
            for index, word in enumerate(self.words)
            for step in range(word.replay.last_step + 1)
            if (action := word.replay.action_at(step))
        ]
        types = {"id": "Int64", "rank": "Int64", "score": "Float64"}
        return pd.DataFrame(rows, columns=["word", "step", *Action._fields]).astype(types)


def word_replayer(engine: Engine) -> Callable[[str], Replay]:
    """The model's algorithm, which replays each distinct word only once."""
    return cache(partial(MODELS[engine.model["type"]], engine))


def replays(
    engine: Engine, text: str, replay: Callable[[str], Replay] | None = None, plain_specials: bool = False
) -> Iterator[tuple[Word, Replay]]:
    """The words come from the real normalizer and pre-tokenizer. What happens to them next is worked out here."""
    replay = replay or word_replayer(engine)
    for word in words(engine, text, plain_specials):
        if word.added_id is None:
            yield word, replay(word.text)
        else:
            yield word, AddedToken(word.text, [Symbol(word.added_id, word.text, 0, 1)], [])


def _trace(engine: Engine, text: str, plain_specials: bool) -> tuple[list[WordTrace], Alignment, float | None]:
    traced = [
        WordTrace(replay, engine.spelling, word.starts[0], word.ends[-1], [word.starts[t.start] for t in replay.tokens])
        for word, replay in replays(engine, text, plain_specials=plain_specials)
    ]
    return traced, align(engine, text, plain_specials), engine.model.get("dropout")


def trace(tokenizer: Tokenizer, text: str, *, plain_specials: bool = False) -> Trace:
    """Each word's way to its tokens, step by step. Time and memory grow in line with the text."""
    tokenizer = load(tokenizer)
    check_text(text)
    traced, alignment, dropout = tokenizer.run(_trace, text, plain_specials, chars=REPLAY_COST * len(text))
    return Trace(traced, Segmentation(tokenizer, text, alignment, False, plain_specials), dropout)
