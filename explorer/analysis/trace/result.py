"""Replay the model on every word of a text, and check that it ends where the library does."""

from dataclasses import dataclass
from functools import cached_property

from explorer.analysis.segmentation.result import Segmentation
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.text import check_text
from explorer.analysis.trace.records import WordTrace
from explorer.analysis.trace.replay import StepAction
from explorer.analysis.trace.worker.replaying import trace_words
from explorer.display import Displayable
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load

# A worker's budget is set for the library's speed, and a replay with its record costs this many times more.
REPLAY_COST = 4


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Displayable, view="stepper:trace_html"):
    words: list[WordTrace]
    segmentation: Segmentation  # the library's own answer
    dropout: float | None  # the file's setting, which neither the replay nor `segmentation` applies

    def __repr__(self) -> str:
        name = self.segmentation.tokenizer.name
        return f"<Trace of {len(self.words):,} words into {len(self.ids):,} tokens by {name}>"

    @cached_property
    def ids(self) -> list[int]:
        """Where the replay ends."""
        # An odd post-processor can leave the text out, or repeat it, even when it adds no tokens.
        return [token.id for word in self.words for token in word.replay.tokens] * len(self.segmentation.template)

    @property
    def agrees(self) -> bool:
        """Whether the replay ends with the library's ids. Anything else is a fault in the replay."""
        return self.ids == self.segmentation.ids

    @cached_property
    def table(self) -> DataFrame:
        """One row for each step that makes a piece."""
        rows = [
            (index, step, *action)
            for index, word in enumerate(self.words)
            for step in range(word.replay.last_step + 1)
            if (action := word.replay.action_at(step))
        ]
        types = {"id": "Int64", "rank": "Int64", "score": "Float64"}
        return data_frame(rows, columns=["word", "step", *StepAction._fields]).astype(types)


def trace(tokenizer: Tokenizer, text: str, *, plain_specials: bool = False) -> Trace:
    """Each word's way to its tokens, step by step. Time and memory grow in line with the text."""
    tokenizer = load(tokenizer)
    check_text(text)
    traced, alignment, dropout = tokenizer.run(trace_words, text, plain_specials, chars=REPLAY_COST * len(text))
    return Trace(traced, Segmentation(tokenizer, text, alignment, False, plain_specials), dropout)
