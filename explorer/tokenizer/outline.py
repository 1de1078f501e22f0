"""The few facts about a tokenizer that are needed outside its worker."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.origin import Doubt
from explorer.tokenizer.pieces import Piece, Spelling
from explorer.tokenizer.spec import Padding, Truncation


class Slot(NamedTuple):
    """One place in what the post-processor lays out: a whole input sequence, or a special token."""

    sequence: int | None  # 0 or 1; None for a token
    id: int
    type_id: int


Template = tuple[Slot, ...]


class ModelFacts(NamedTuple):
    """What the model's other files say. Each token is a piece under its id."""

    bos: dict[int, str]
    eos: dict[int, str]  # with any others at which generation stops
    pad: dict[int, str]
    context_length: int | None
    chat_templates: tuple[str, ...]  # their names


class OffsetRules(NamedTuple):
    """Where the library's offsets are not a token's own characters."""

    drops_spaces: bool  # whether it cuts words at spaces and discards those, so that each ▁ is an inserted one
    trims_spaces: bool  # the post-processor's `trim_offsets`
    strip_left: tuple[int, ...]  # the added tokens that swallow whitespace
    strip_right: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Outline:
    model: str  # BPE, WordPiece, Unigram or WordLevel
    vocab_size: int  # distinct pieces, added tokens included
    merges: int
    spelling: Spelling
    stages: dict[str, tuple[str, ...]]  # the types of each stage's components
    special_tokens: dict[int, str]
    # Keyed by (is a pair, adds special tokens). None where the library cannot apply the post-processor.
    templates: dict[tuple[bool, bool], Template | None]
    frame_pieces: dict[int, Piece]  # the post-processor's tokens, and padding
    truncation: Truncation | None
    padding: Padding | None
    failure: str | None  # why the real tokenizer raises on text that has no piece
    cuts: Cuts
    offset_rules: OffsetRules
    suspect: str  # the part most likely to blame when it takes too much time or memory
    format: str
    library: str  # whose ids the file defines
    has_native: bool  # whether that is another than `tokenizers`, and can be run
    doubts: tuple[Doubt, ...]
    states_frame: bool  # whether the files say which tokens go around a text
    controls: frozenset[str]  # special tokens that no text gives
    facts: ModelFacts | None  # None for a tokenizer.json by itself
    config: ModelConfig
