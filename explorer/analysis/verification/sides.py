"""Two tokenizers, as the two sides of a comparison."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from explorer.analysis.verification import worker
from explorer.analysis.verification.records import Journey, NamedStep, Outcome
from explorer.tokenizer.handle import Tokenizer

_CHARS_A_JOB, _TEXTS_A_JOB = 500_000, 20_000
_CHARS_A_JOURNEY = 100  # what one costs, as a share of a job's budget


@dataclass(frozen=True)
class Contender:
    tokenizer: Tokenizer
    name: str
    native: bool = True  # whether a file stands for its own library, or for our translation

    def encode(self, texts: list[str]) -> list[Outcome]:
        return self.tokenizer.run(
            worker.encode_all, texts, self.native, chars=2 * sum(map(len, texts)) + 10 * len(texts)
        )

    def journeys(self, texts: list[str]) -> list[Journey]:
        chars = 5 * sum(map(len, texts)) + _CHARS_A_JOURNEY * len(texts)
        return self.tokenizer.run(worker.journeys, texts, self.native, chars=chars)

    @cached_property
    def steps(self) -> dict[str, list[NamedStep]]:
        return self.tokenizer.run(worker.named_steps)

    @cached_property
    def _entries(self) -> tuple[dict[int, str], list[str]]:
        return self.tokenizer.run(worker.entries)

    @property
    def pieces(self) -> dict[int, str]:
        """By id, with the added tokens."""
        return self._entries[0]

    @property
    def added(self) -> list[str]:
        return self._entries[1]

    @cached_property
    def data(self) -> dict[int, bytes]:
        """What each id stands for."""
        return dict(zip(self.pieces, self.tokenizer.outline.spelling.bytes_of_each(self.pieces.values()), strict=True))

    @cached_property
    def meanings(self) -> set[bytes]:
        return set(self.data.values())


class Contenders(NamedTuple):
    first: Contender
    second: Contender

    def differing(self, texts: list[str], decoding: bool = True) -> list[int]:
        """The places of the texts that get other ids, or that decode otherwise."""
        found: list[int] = []
        for start, end in _jobs(texts):
            pairs = enumerate(
                zip(self.first.encode(texts[start:end]), self.second.encode(texts[start:end]), strict=True), start
            )
            found += [
                index for index, (ours, theirs) in pairs if (ours != theirs if decoding else ours.ids != theirs.ids)
            ]
        return found


def _jobs(texts: list[str]) -> Iterator[tuple[int, int]]:
    """Spans of the list that are short enough for other people's work to come between."""
    start = chars = 0
    for index, text in enumerate(texts, 1):
        chars += len(text)
        if chars >= _CHARS_A_JOB or index - start >= _TEXTS_A_JOB or index == len(texts):
            yield start, index
            start, chars = index, 0
