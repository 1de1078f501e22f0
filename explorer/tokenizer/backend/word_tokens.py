"""The library's tokens for one word, each with the characters that it really covers."""

from contextlib import suppress
from itertools import accumulate

from explorer.tokenizer.backend.failures import LibraryError
from explorer.tokenizer.backend.library import Backend
from explorer.tokenizer.spec import BPE, Unigram
from explorer.tokenizer.symbols import Symbol, bpe_symbols


def word_tokens(backend: Backend, word: str) -> tuple[list[Symbol], list[int]]:
    """The word's tokens, and the positions of the characters lost for want of a piece.

    Where the library would raise, WordLevel and WordPiece lose the word. Unigram loses the characters that are not
    pieces, and tokenizes the runs between them.
    """
    if isinstance(backend.spec.model, BPE):
        return _bpe_tokens(backend, word)
    with suppress(LibraryError):
        return _tokens_by_offset(backend, word, 0), []
    if not isinstance(backend.spec.model, Unigram):
        return [], list(range(len(word)))
    lost = [index for index, char in enumerate(word) if char not in backend.spec.vocab]
    runs = zip([-1, *lost], [*lost, len(word)], strict=True)
    return [token for gap, end in runs for token in _tokens_by_offset(backend, word[gap + 1 : end], gap + 1)], lost


def _tokens_by_offset(backend: Backend, word: str, shift: int) -> list[Symbol]:
    char_of_byte = [index for index, char in enumerate(word, shift) for _ in char.encode()]
    data, tokens, byte = word.encode(), [], 0
    for token in backend.tokenize_word(word):
        start, end = token.start, token.end
        # Unigram gives each byte token the span of the whole unknown run.
        if backend.spec.spelling.is_fallback(token.piece) and not data.startswith(token.piece.encode(), start, end):
            start, end = byte, byte + 1
        tokens.append(Symbol(token.id, token.piece, char_of_byte[start], char_of_byte[end - 1] + 1))
        byte = end
    return tokens


def _bpe_tokens(backend: Backend, word: str) -> tuple[list[Symbol], list[int]]:
    """The library's offsets skip over dropped characters, so each token is matched to its symbols by length."""
    if backend.spec.ignores_merges and word in backend.spec.vocab:
        return [Symbol(backend.spec.vocab[word], word, 0, len(word))], []
    symbols, dropped = bpe_symbols(backend.spec, word)
    widths = (symbol.width for symbol in symbols)
    symbol_at = {edge: index for index, edge in enumerate(accumulate(widths, initial=0))}
    tokens = []
    for token in backend.tokenize_word(word):
        parts = symbols[symbol_at[token.start] : symbol_at[token.end]]
        tokens.append(Symbol(token.id, token.piece, min(part.start for part in parts), max(part.end for part in parts)))
    return tokens, dropped
