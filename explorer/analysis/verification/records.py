"""What workers report of one tokenizer, and what a comparison of two makes of that."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

# In the order in which they run. "vocabulary" is where equal tokens get their ids.
StageName = Literal["added tokens", "normalizer", "pre-tokenizer", "model", "vocabulary", "post-processor", "decoder"]


StepRole = Literal["marks spaces", "prepends", "splits", ""]


class Outcome(NamedTuple):
    """One text's result, in a form that is quick to send and to compare."""

    ids: bytes | None  # None where the library fails
    decoded: str | None  # None where it is the text itself


class NamedStep(NamedTuple):
    settings: str  # equal for steps that do the same
    label: str
    role: StepRole = ""


class Journey(NamedTuple):
    """One text after each stage. Bytes are what is meant, however the tokenizer spells it."""

    added: list[tuple[str, int, int]]  # each added token, and its span
    normalized: bytes
    pre_tokens: list[bytes]
    tokens: list[bytes]
    pieces: list[str]
    ids: list[int] | None  # None where the library fails
    decoded: str
    acting: dict[str, list[NamedStep]]  # by stage, the steps that changed this text


@dataclass(frozen=True)
class Example:
    """A shortest text on which they differ. Each pair has the first tokenizer's side first."""

    text: str
    stage: StageName
    reasons: tuple[str, ...]  # sentences
    ids: tuple[list[int] | None, list[int] | None]  # None where the library fails
    pieces: tuple[list[str], list[str]]
    decoded: tuple[str, str]
    source: str = ""  # where the text that it was shrunk from came from

    @property
    def reason(self) -> str:
        return " ".join(self.reasons)


@dataclass(frozen=True)
class Cause:
    """The differences that begin at one stage."""

    stage: StageName
    explanation: str
    examples: list[Example]
