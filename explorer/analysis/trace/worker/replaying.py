"""The words come from the real normalizer and pre-tokenizer. What happens to them next is worked out by our replays."""

from collections.abc import Callable, Iterator
from functools import cache, partial

import numpy as np

from explorer.analysis.trace.bpe import BpeReplay, Shortcut, replay_bpe
from explorer.analysis.trace.merge_tree import lifetimes
from explorer.analysis.trace.records import ID, Lifetimes, WordTrace
from explorer.analysis.trace.replay import AddedTokenReplay, Replay
from explorer.analysis.trace.unigram import UNKNOWN_PENALTY, Scores, replay_unigram
from explorer.analysis.trace.wordlevel import replay_wordlevel
from explorer.analysis.trace.wordpiece import replay_wordpiece
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import Backend, PreToken, align, once_per_backend, pre_tokens
from explorer.tokenizer.boundaries.cuts import Excerpt
from explorer.tokenizer.pieces import Piece
from explorer.tokenizer.spec import BPE, Unigram, WordLevel, WordPiece
from explorer.tokenizer.symbols import Symbol


def word_replayer(backend: Backend) -> Callable[[str], Replay]:
    """The model's algorithm, which replays each distinct word only once."""
    spec = backend.spec
    match spec.model:
        case BPE():
            return cache(partial(replay_bpe, spec))
        case WordPiece():
            return cache(partial(replay_wordpiece, spec, spec.model.max_input_chars_per_word))
        case Unigram():
            return cache(partial(replay_unigram, spec, _scores(backend)))
        case WordLevel():
            return cache(partial(replay_wordlevel, spec))


@once_per_backend
def _scores(backend: Backend) -> Scores:
    return Scores(backend.scores, min(backend.scores, default=0.0) - UNKNOWN_PENALTY)


def replays(
    backend: Backend, text: str, replay: Callable[[str], Replay] | None = None, plain_specials: bool = False
) -> Iterator[tuple[PreToken, Replay]]:
    replay = replay or word_replayer(backend)
    for word in pre_tokens(backend, text, plain_specials):
        if word.added_id is None:
            yield word, replay(word.text)
        else:
            yield word, AddedTokenReplay(word.text, [Symbol(word.added_id, word.text, 0, 1)], [])


def trace_words(backend: Backend, text: str, plain_specials: bool) -> tuple[list[WordTrace], Alignment, float | None]:
    """With the library's own tokens, and the file's dropout."""
    spelling = backend.spec.spelling
    traced = [
        WordTrace(replay, spelling, word.starts[0], word.ends[-1], [word.starts[each.start] for each in replay.tokens])
        for word, replay in replays(backend, text, plain_specials=plain_specials)
    ]
    return traced, align(backend, text, plain_specials), backend.spec.dropout


def lifetimes_in(backend: Backend, excerpt: Excerpt, plain_specials: bool) -> tuple[Lifetimes, dict[int, Piece], bool]:
    """With the pieces that it names, and whether the model has `ignore_merges`."""
    of_word = cache(partial(_word_lifetimes, len(backend.spec.merges)))
    rows = [
        (symbol.id, word.starts[symbol.start] + excerpt.shift, word.ends[symbol.end - 1] + excerpt.shift, made, merged)
        for word, replay in replays(backend, excerpt.text, plain_specials=plain_specials)
        for symbol, made, merged in of_word(replay)
        if word.starts[symbol.start] >= excerpt.prefix_length
    ]
    pieces = backend.pieces({row[ID] for row in rows})
    return np.array(rows, np.uint32).reshape(-1, 5), pieces, backend.spec.ignores_merges


def _word_lifetimes(all_merges: int, replay: Replay) -> list[tuple[Symbol, int, int]]:
    never = all_merges + 1
    if isinstance(replay, Shortcut):  # it needs the whole vocabulary
        long_way = _word_lifetimes(all_merges, replay.long_way)
        earlier = [(symbol, made, min(merged, all_merges)) for symbol, made, merged in long_way if made < all_merges]
        return [*earlier, (replay.tokens[0], all_merges, never)]
    if isinstance(replay, BpeReplay):
        return [(node.symbol, made, merged or never) for node, made, merged in lifetimes(replay)]
    return [(token, 0, never) for token in replay.tokens]
