"""A vocabulary as SentencePiece keeps it, and GGUF after it: pieces in order, each with a score and a type."""

import base64
import math
from collections import Counter
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from explorer.tokenizer import components as c
from explorer.tokenizer import patterns
from explorer.tokenizer.formats.format1 import check_charsmap
from explorer.tokenizer.formats.models import check_unigram
from explorer.tokenizer.formats.ranks import rebuilt_merges
from explorer.tokenizer.formats.validation import damaged
from explorer.tokenizer.spec import BPE, Unigram
from explorer.wording import quote

SPACE_MARK = "▁"
EXTRA_WHITESPACE = (
    c.Replace(c.Pattern(regex=patterns.SPACE_RUNS), " "),
    c.Replace(c.Pattern(regex=patterns.OUTER_SPACES), ""),
)


class PieceType(IntEnum):
    NORMAL = 1
    UNKNOWN = 2
    CONTROL = 3
    USER_DEFINED = 4
    UNUSED = 5
    BYTE = 6


@dataclass(frozen=True)
class ScoredPieces:
    pieces: list[str]
    scores: list[float]
    types: list[int]

    def __post_init__(self) -> None:
        if not 0 < len(self.pieces) == len(self.scores) == len(self.types):
            counts = f"{len(self.pieces):,} pieces, {len(self.scores):,} scores and {len(self.types):,} types"
            raise damaged(f"it has {counts}")
        if len(self.vocab) < len(self.pieces):
            raise damaged(f"the piece {quote(Counter(self.pieces).most_common(1)[0][0])} is listed twice")
        if not all(map(math.isfinite, self.scores)):
            raise damaged("a piece's score is not a number")

    @cached_property
    def vocab(self) -> dict[str, int]:
        return {piece: token_id for token_id, piece in enumerate(self.pieces)}

    def of_type(self, *wanted: PieceType) -> dict[str, int]:
        return {self.pieces[token_id]: token_id for token_id, kind in enumerate(self.types) if kind in wanted}

    def bpe(self, unknown: str | None, byte_fallback: bool) -> BPE:
        """The neighbours that spell the piece with the highest score are merged first."""
        normal, vocab = self.of_type(PieceType.NORMAL), self.vocab
        merges = rebuilt_merges(list(normal), [-self.scores[token_id] for token_id in normal.values()])
        merges = [(left, right) for left, right in merges if left in vocab and right in vocab]
        return BPE(unk_token=unknown, fuse_unk=True, byte_fallback=byte_fallback, vocab=vocab, merges=merges)

    def unigram(self, unknown_id: int, byte_fallback: bool) -> Unigram:
        scores = self.scores.copy()
        for piece, token_id in self.of_type(PieceType.USER_DEFINED).items():
            scores[token_id] = 0.1 * (len(piece.encode()) - 1)  # SentencePiece's bonus, whatever the file says
        model = Unigram(
            unk_id=unknown_id, vocab=list(zip(self.pieces, scores, strict=True)), byte_fallback=byte_fallback
        )
        check_unigram(model)
        return model

    def split_into_words(self) -> tuple[c.PreTokenizer, ...]:
        """Where no piece spans two words, cutting between them changes no token, and is much quicker."""
        reachable = self.of_type(PieceType.NORMAL, PieceType.USER_DEFINED)
        if SPACE_MARK not in reachable or any(SPACE_MARK in piece[1:] for piece in reachable):
            return ()
        return (c.Metaspace(SPACE_MARK, "never", split=True),)


def character_rules(charsmap: bytes, removes_extra_whitespace: bool) -> tuple[c.Normalizer, ...]:
    """What SentencePiece's normalizer does before it marks the spaces."""
    steps: list[c.Normalizer] = []
    if charsmap:
        steps.append(c.Precompiled(table := base64.b64encode(charsmap).decode()))
        check_charsmap(table, "its precompiled_charsmap")
    return (*steps, *(EXTRA_WHITESPACE if removes_extra_whitespace else ()))


def marking_spaces(mark: str, adds_prefix: bool) -> tuple[c.Normalizer, ...]:
    prepend = [c.Prepend(mark)] if adds_prefix else []
    return (*prepend, *([] if mark == " " else [c.Replace(c.Pattern(string=" "), mark)]))


def unmarking_spaces(byte_fallback: bool, strips_prefix: bool) -> tuple[c.Decoder, ...]:
    from_bytes = [c.ByteFallback()] if byte_fallback else []
    strip = [c.StripDecoder(" ", start=1, stop=0)] if strips_prefix else []
    return c.Replace(c.Pattern(string=SPACE_MARK), " "), *from_bytes, c.Fuse(), *strip
