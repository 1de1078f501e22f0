"""What a caller asks of a vocabulary, and what the worker answers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from explorer.display import Displayable

KINDS = (
    "word start",
    "continuation",
    "word end",
    "letters",
    "number",
    "punctuation",
    "whitespace",
    "single byte",
    "partial UTF-8",
    "added",
    "special",
)
NO_RANK = -1
Mode = Literal["any", "text", "piece", "id", "regex"]
Order = Literal["id", "longest", "shortest", "text"]


class VocabularyEntry(NamedTuple):
    """A token, as results name it."""

    id: int
    piece: str
    text: str


class BuildingMerge(NamedTuple):
    rank: int
    left: VocabularyEntry
    right: VocabularyEntry
    result: VocabularyEntry


@dataclass(frozen=True)
class TokenDetail(Displayable, view="vocabulary.listing:card_html"):
    entry: VocabularyEntry
    data: bytes
    kind: str
    script: str | None
    score: float | None
    model: str
    built_by: tuple[BuildingMerge, ...]
    # For BPE, the tokens that merges make from this one. For other models, the tokens that contain it.
    builds: tuple[VocabularyEntry, ...]
    builds_count: int


@dataclass(frozen=True)
class Figures:
    """Lengths are of the model's own pieces, without added and special tokens."""

    tokens: int
    special: int
    added: int
    single_bytes: int
    partial: int  # longer tokens that are not valid UTF-8 alone
    scripts: int
    mean_chars: float
    mean_bytes: float
    longest_chars: int
    has_digits: bool
    has_families: bool


class Family(NamedTuple):
    word: str
    members: tuple[VocabularyEntry, ...]


class Families(NamedTuple):
    """Tokens that differ only by case, or by whether they begin a word."""

    families: int
    tokens: int
    largest: tuple[Family, ...]


@dataclass(frozen=True)
class Query:
    """A token must pass every part that is given."""

    search: str = ""
    mode: Mode = "any"
    groups: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a facet's name, and the labels chosen from it
    ids: tuple[int, ...] | None = None
    holding: tuple[int, ...] = ()  # bytes, of which it contains at least one
    order: Order = "id"  # by id, exact matches come first

    def within(self, facet: str, labels: Iterable[str]) -> Query:
        return replace(self, groups=(*self.groups, (facet, tuple(labels))))

    def among(self, ids: Iterable[int]) -> Query:
        kept = set(ids) if self.ids is None else set(ids) & set(self.ids)
        return replace(self, ids=tuple(sorted(kept)))
