"""The few facts about a tokenizer that are needed outside its worker."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.pieces import Piece, Spelling
from explorer.tokenizer.spec import Padding, Truncation


class Slot(NamedTuple):
    """One place in what the post-processor lays out: a whole input sequence, or a special token."""

    sequence: int | None  # 0 or 1; None for a token
    id: int
    type_id: int


Template = tuple[Slot, ...]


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
    suspect: str  # the part most likely to blame when it takes too much time or memory
