"""The library's tokens for one word, each with the characters that it really covers."""

from itertools import accumulate
from typing import NamedTuple

from explorer.tokenizer.engine import Engine, is_library_failure
from explorer.tokenizer.pieces import FALLBACK_PIECES


class Symbol(NamedTuple):
    """A token, and the span of the word's characters that it stands for."""

    id: int
    piece: str
    start: int
    end: int
    width: int = 0  # the bytes that the library's offsets count for it


def bpe_symbols(engine: Engine, word: str) -> tuple[list[Symbol], list[int]]:
    """The symbols that BPE starts from, and the positions of the characters that it drops."""
    vocab, spelling = engine.vocab, engine.spelling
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
        elif engine.unknown_id is None:
            dropped.append(index)
        elif held and engine.model["fuse_unk"]:
            held = [held[0]._replace(end=index + 1, width=held[0].width + width)]
        else:
            symbols += held
            held = [Symbol(engine.unknown_id, engine.model["unk_token"], index, index + 1, width)]
    return symbols + held, dropped


def word_tokens(engine: Engine, word: str) -> tuple[list[Symbol], list[int]]:
    """The word's tokens, and the positions of the characters lost for want of a piece.

    Where the library would raise, WordLevel and WordPiece lose the word. Unigram loses the characters that are not
    pieces, and tokenizes the stretches between them.
    """
    if engine.model["type"] == "BPE":
        return _bpe_tokens(engine, word)
    try:
        return _tokens_by_offset(engine, word, 0), []
    except Exception as error:
        if not is_library_failure(error):
            raise
    if engine.model["type"] != "Unigram":
        return [], list(range(len(word)))
    lost = [index for index, char in enumerate(word) if char not in engine.vocab]
    stretches = zip([-1, *lost], [*lost, len(word)], strict=True)
    return [token for gap, end in stretches for token in _tokens_by_offset(engine, word[gap + 1 : end], gap + 1)], lost


def _tokens_by_offset(engine: Engine, word: str, shift: int) -> list[Symbol]:
    char_of_byte = [index for index, char in enumerate(word, shift) for _ in char.encode()]
    data, tokens, byte = word.encode(), [], 0
    for token in engine.library.model.tokenize(word):
        start, end = token.offsets
        # Unigram gives each byte token the span of the whole unknown stretch.
        if engine.spelling.is_fallback(token.value) and not data.startswith(token.value.encode(), start, end):
            start, end = byte, byte + 1
        tokens.append(Symbol(token.id, token.value, char_of_byte[start], char_of_byte[end - 1] + 1))
        byte = end
    return tokens


def _bpe_tokens(engine: Engine, word: str) -> tuple[list[Symbol], list[int]]:
    """The library's offsets skip over dropped characters, so each token is matched to its symbols by length."""
    if engine.model["ignore_merges"] and word in engine.vocab:
        return [Symbol(engine.vocab[word], word, 0, len(word))], []
    symbols, dropped = bpe_symbols(engine, word)
    widths = (symbol.width for symbol in symbols)
    symbol_at = {edge: index for index, edge in enumerate(accumulate(widths, initial=0))}
    tokens = []
    for token in engine.library.model.tokenize(word):
        parts = symbols[symbol_at[token.offsets[0]] : symbol_at[token.offsets[1]]]
        tokens.append(Symbol(token.id, token.value, min(part.start for part in parts), max(part.end for part in parts)))
    return tokens, dropped
