"""What a stage is, and what comes out of it."""

from dataclasses import dataclass
from typing import NamedTuple


class Sentence(NamedTuple):
    """Our words, with a `{}` for each setting from the file. They are kept apart so that a view can escape them."""

    words: str
    settings: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.words.format(*(f"`{setting}`" for setting in self.settings))


def say(words: str, *settings: str) -> Sentence:
    return Sentence(words, settings)


def joined(*sentences: Sentence) -> Sentence:
    return Sentence(" ".join(each.words for each in sentences), sum((each.settings for each in sentences), ()))


class Item(NamedTuple):
    """Some text, a pre-token or a token."""

    text: str
    kind: str = "text"  # as in a segmentation's tokens
    id: int | None = None
    was: str | None = None  # what stood here before, if this stage changed it


@dataclass(frozen=True)
class Stage:
    """The one named "template" is the post-processor."""

    name: str  # added tokens, normalizer, pre-tokenizer, model, truncation, template, padding or decoder
    component: str | None  # its type in the file; None if the file has no such stage
    sentence: Sentence
    output: list[Item] | None = None  # None where there is nothing new to show
    changed: bool = True  # whether it made any difference to this text
    problem: str | None = None
