"""What a tokenizer is, as typed data that needs no library. Every format is read into a `Spec`."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, Struct

from explorer.tokenizer import components as c
from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.origin import Origin
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, Spelling, space_mark_of

Pair = tuple[str, str]
Probability = Annotated[float, Meta(ge=0, le=1, description="a number from 0 to 1")]
Direction = Literal["Left", "Right"]


class BPE(c.Component, frozen=True, kw_only=True):
    dropout: Probability | None = None
    unk_token: str | None = None
    continuing_subword_prefix: str | None = None
    end_of_word_suffix: str | None = None
    fuse_unk: bool = False
    byte_fallback: bool = False
    ignore_merges: bool = False  # whether a word that is in the vocabulary skips the merges
    vocab: dict[str, c.Id]
    merges: list[Pair]  # in the file's order, with any duplicates


class WordPiece(c.Component, frozen=True):
    unk_token: str
    continuing_subword_prefix: str
    max_input_chars_per_word: c.Size
    vocab: dict[str, c.Id]


class WordLevel(c.Component, frozen=True):
    vocab: dict[str, c.Id]
    unk_token: str


class Unigram(c.Component, frozen=True, kw_only=True):
    unk_id: c.Size | None = None
    vocab: list[tuple[str, float]]  # each piece and its log probability, in the order of their ids
    byte_fallback: bool = False


Model = BPE | WordPiece | WordLevel | Unigram


class AddedToken(Struct, frozen=True):
    """A token that is cut out of the text before the model sees it."""

    id: c.Id
    content: str
    single_word: bool
    lstrip: bool
    rstrip: bool
    normalized: bool
    special: bool

    @classmethod
    def as_typed(cls, token_id: int, content: str, special: bool = True) -> AddedToken:
        """One that is matched exactly as it is written."""
        return cls(token_id, content, single_word=False, lstrip=False, rstrip=False, normalized=False, special=special)


class Truncation(Struct, frozen=True, kw_only=True):
    direction: Direction = "Right"
    max_length: c.Size
    strategy: Literal["LongestFirst", "OnlyFirst", "OnlySecond"]
    stride: c.Size


class FixedPadding(Struct, frozen=True, rename="pascal"):
    fixed: c.Size


class Padding(Struct, frozen=True, kw_only=True):
    strategy: Annotated[Literal["BatchLongest"] | FixedPadding, Meta(description='"BatchLongest" or {"Fixed": …}')]
    direction: Direction
    pad_to_multiple_of: c.Size | None = None
    pad_id: c.Id
    pad_type_id: c.Id
    pad_token: str

    @property
    def fixed_length(self) -> int | None:
        return self.strategy.fixed if isinstance(self.strategy, FixedPadding) else None


@dataclass(frozen=True, eq=False)
class MergeTable:
    """A BPE's merges. A merge's rank is its place in the file, from 1."""

    pairs: list[Pair]
    vocab: dict[str, int]
    prefix: str  # such as the ## with which `un` and `##do` make `undo`

    def __len__(self) -> int:
        return len(self.pairs)

    def pair(self, rank: int) -> Pair:
        return self.pairs[rank - 1]

    def result(self, rank: int) -> str:
        """The library cuts as many bytes off the second piece as the prefix has, without looking at them."""
        left, right = self.pairs[rank - 1]
        return left + right.encode()[len(self.prefix.encode()) :].decode() if self.prefix else left + right

    @cached_property
    def ranks(self) -> dict[tuple[int, int], int]:
        """The rank of each pair of ids. A pair that is listed twice keeps its later rank."""
        vocab = self.vocab
        return {(vocab[left], vocab[right]): rank for rank, (left, right) in enumerate(self.pairs, 1)}

    def rank_of(self, left: str, right: str) -> int | None:
        return self.ranks.get((self.vocab.get(left, -1), self.vocab.get(right, -1)))

    @cached_property
    def in_force(self) -> list[int]:
        """The ranks of all but the merges that are listed again later."""
        return sorted(self.ranks.values())


@dataclass(frozen=True)
class Spec:
    """The stages are in the order in which they run. However a file nests a stage's steps, here they are flat."""

    added_tokens: tuple[AddedToken, ...] = ()
    normalizers: tuple[c.Normalizer, ...] = ()
    pre_tokenizers: tuple[c.PreTokenizer, ...] = ()
    model: Model = field(default_factory=lambda: BPE(vocab={}, merges=[]))
    truncation: Truncation | None = None
    post_processors: tuple[c.PostProcessor, ...] = ()
    padding: Padding | None = None
    decoders: tuple[c.Decoder, ...] = ()
    config: ModelConfig = field(default_factory=ModelConfig, compare=False)
    origin: Origin = field(default_factory=Origin, compare=False)

    @property
    def stages(self) -> dict[str, tuple[c.Component, ...]]:
        """Those that have steps, under their names in the file."""
        return {
            "normalizer": self.normalizers,
            "pre_tokenizer": self.pre_tokenizers,
            "post_processor": self.post_processors,
            "decoder": self.decoders,
        }

    @property
    def before_model(self) -> tuple[c.Normalizer | c.PreTokenizer, ...]:
        return self.normalizers + self.pre_tokenizers

    @cached_property
    def vocab(self) -> dict[str, int]:
        """The model's pieces and their ids, without added tokens. Of Unigram's duplicates, the last is used."""
        if isinstance(self.model, Unigram):
            return {piece: token_id for token_id, (piece, _) in enumerate(self.model.vocab)}
        return self.model.vocab

    @cached_property
    def merges(self) -> MergeTable:
        """Empty for any model but BPE."""
        if isinstance(self.model, BPE):
            return MergeTable(self.model.merges, self.model.vocab, self.spelling.prefix)
        return MergeTable([], {}, "")

    @cached_property
    def spelling(self) -> Spelling:
        model = self.model
        return Spelling(
            byte_level=any(isinstance(step, c.ByteLevel | c.ByteLevelNormalizer) for step in self.before_model),
            byte_fallback=isinstance(model, BPE | Unigram) and model.byte_fallback,
            space_mark=next(filter(None, map(space_mark_of, self.before_model)), ""),
            prefix=(model.continuing_subword_prefix or "") if isinstance(model, BPE | WordPiece) else "",
            suffix=(model.end_of_word_suffix or "") if isinstance(model, BPE) else "",
        )

    @cached_property
    def piece_lengths(self) -> list[int]:
        """The lengths that pieces have, longest first. Nothing of another length is worth looking up."""
        return sorted(set(map(len, self.vocab)) - {0}, reverse=True)

    @property
    def unknown_piece(self) -> str | None:
        """What the file names as its unknown token, which the vocabulary may lack."""
        if isinstance(self.model, Unigram):
            return None if self.model.unk_id is None else self.model.vocab[self.model.unk_id][0]
        return self.model.unk_token

    @cached_property
    def unknown_id(self) -> int | None:
        """The id given to text that has no piece, or None if there is no usable one."""
        if isinstance(self.model, Unigram):
            return self.model.unk_id
        return None if self.model.unk_token is None else self.vocab.get(self.model.unk_token)

    @property
    def failure(self) -> str | None:
        """Why the real tokenizer raises on text that has no piece. None if it never does."""
        if self.unknown_id is None and isinstance(self.model, Unigram):
            return "it has no unknown token"
        if self.unknown_id is None and self.unknown_piece is not None:
            return f"its unknown token {self.unknown_piece} is not in the vocabulary"
        return None

    @property
    def ignores_merges(self) -> bool:
        return isinstance(self.model, BPE) and self.model.ignore_merges

    @property
    def dropout(self) -> float | None:
        return self.model.dropout if isinstance(self.model, BPE) else None

    @cached_property
    def has_all_byte_fallbacks(self) -> bool:
        return self.spelling.byte_fallback and all(piece in self.vocab for piece in FALLBACK_PIECES)

    @cached_property
    def missing_bytes(self) -> frozenset[int]:
        """For a byte-level model, the bytes that have no piece of their own."""
        return frozenset(byte for byte, char in enumerate(BYTE_ALPHABET) if char not in self.vocab)
