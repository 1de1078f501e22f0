"""A word as the pieces that BPE starts from, with the characters that each stands for."""

from typing import NamedTuple

from explorer.tokenizer.pieces import FALLBACK_PIECES
from explorer.tokenizer.spec import BPE, Spec


class Symbol(NamedTuple):
    """A token, and the span of the word's characters that it stands for."""

    id: int
    piece: str
    start: int
    end: int
    width: int = 0  # the bytes that the library's offsets count for it


def bpe_symbols(spec: Spec, word: str) -> tuple[list[Symbol], list[int]]:
    """The symbols that BPE starts from, and the positions of the characters that it drops."""
    vocab, spelling = spec.vocab, spec.spelling
    symbols: list[Symbol] = []
    dropped: list[int] = []
    # The library holds an unknown token back until the next known character, so byte tokens can overtake it.
    held: list[Symbol] = []
    for index, char in enumerate(word):
        piece = (spelling.prefix if index else "") + char + (spelling.suffix if index == len(word) - 1 else "")
        width = len(char.encode())
        if piece in vocab:
            symbols += [*held, Symbol(vocab[piece], piece, index, index + 1, width)]
            held = []
            continue
        fallback = [FALLBACK_PIECES[byte] for byte in piece.encode()]
        if spelling.byte_fallback and all(byte in vocab for byte in fallback):
            symbols += [Symbol(vocab[byte], byte, index, index + 1, 1) for byte in fallback]
        elif spec.unknown_id is None:
            dropped.append(index)
        elif held and isinstance(spec.model, BPE) and spec.model.fuse_unk:
            held = [held[0]._replace(end=index + 1, width=held[0].width + width)]
        else:
            symbols += held
            held = [Symbol(spec.unknown_id, spec.unknown_piece or "", index, index + 1, width)]
    return symbols + held, dropped
