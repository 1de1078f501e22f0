"""The few facts about a tokenizer that are needed outside its worker."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.tokenizer.components import Stage
from explorer.tokenizer.cuts import Cuts
from explorer.tokenizer.document import Config
from explorer.tokenizer.pieces import Piece, Spelling


class Slot(NamedTuple):
    """One place in a template: a whole input sequence, or a special token."""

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
    stages: dict[Stage, tuple[str, ...]]  # the types of each stage's components
    special_tokens: dict[int, str]
    # Keyed by (is a pair, adds special tokens). A string says why the library cannot apply that template.
    templates: dict[tuple[bool, bool], Template | str]
    frame_pieces: dict[int, Piece]  # template and padding tokens
    truncation: Config | None
    padding: Config | None
    failure: str | None  # why the real tokenizer raises on text that has no piece
    cuts: Cuts
    suspect: str  # the part most likely to blame when it takes too much time or memory
