"""As much of a trace as a person can look at: a few lines of the text, with very long words in parts."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from explorer import limits
from explorer.analysis.text import check_text
from explorer.analysis.trace.records import WordTrace
from explorer.analysis.trace.result import Trace, trace
from explorer.tokenizer.handle import Tokenizer

PASSAGE_CHARS = 300
_WHOLE_WORD_CHARS = 48
_PART_CHARS = 16
# A normalizer can make a few characters into any number.
_MOST_TOKENS = 1500


@dataclass(frozen=True)
class Passage:
    words: list[WordTrace]  # those that touch it; a long one is trimmed
    trace: Trace  # of the text around it
    shift: int = 0  # where in the whole text the trace's positions count from
    in_context: bool = True  # False if it had to be cut out where that may change the tokens at the ends


def passage_count(text: str) -> int:
    return max(-(-len(text) // PASSAGE_CHARS), 1)


def passage(tokenizer: Tokenizer, text: str, number: int = 0, plain_specials: bool = False) -> Passage:
    """Trace only what the numbered passage depends on: the text between the safe cuts around it."""
    check_text(text)
    cuts, most = tokenizer.outline.cuts, limits.STEPPED_WORD_CHARS
    start, end = number * PASSAGE_CHARS, min((number + 1) * PASSAGE_CHARS, len(text))
    left, right = cuts.previous_cut(text, start + 1), cuts.next_cut(text, end)
    after_cut = left > 0
    if not (in_context := right - left <= most):
        block = start - start % most
        left, right, after_cut = max(left, block), min(right, max(block + most, end)), after_cut and left >= block
    excerpt = cuts.excerpt(text, left, right, after_cut)
    traced, shift = trace(tokenizer, excerpt.text, plain_specials=plain_specials), excerpt.shift
    words = words_within(traced.words, start - shift, end - shift, excerpt.prefix_length)
    return Passage(words, traced, shift, in_context)


def words_within(words: list[WordTrace], start: int, end: int, prefix_length: int = 0) -> list[WordTrace]:
    """The words, and parts of long words, that touch a span, without the tokens of a context prefix."""
    shown, room = [], _MOST_TOKENS
    for word in words:
        if word.start >= end or room <= 0:
            break
        if word.end <= start and word.start < start:
            continue
        edges, place = [0, *_inner_edges(word)], word.token_starts.__getitem__
        first, last = 0, len(word.token_starts)
        if last:
            edge_before = edges[max(bisect_right(edges, start, key=place) - 1, 0)]
            first = max(edge_before, bisect_left(word.token_starts, prefix_length))
            last = next((edge for edge in edges if edge > first and (place(edge) >= end or edge > first + room)), last)
            if first == last:
                continue
        shown.append(_part(word, first, last))
        room -= last - first
    return shown


def parts(word: WordTrace) -> list[WordTrace]:
    """An ordinary word stays whole. Others are divided between tokens: at spaces, and wherever a part grows long."""
    return [_part(word, first, end) for first, end in pairwise([0, *_inner_edges(word), len(word.ids)])]


def _inner_edges(word: WordTrace) -> Iterator[int]:
    tokens, meaning = word.replay.tokens, word.spelling.bytes_of
    spaced = any(meaning(token.piece).startswith(b" ") for token in tokens[1:_PART_CHARS])
    most = _PART_CHARS if len(word.text) > _WHOLE_WORD_CHARS and not spaced else _WHOLE_WORD_CHARS
    part_start = 0
    for index, (before, token) in enumerate(pairwise(tokens), 1):
        at_space = meaning(token.piece).startswith(b" ") and not meaning(before.piece).endswith(b" ")
        if (at_space or token.end - part_start > most) and token.start >= before.end:
            part_start = token.start
            yield index


def _part(word: WordTrace, first: int, end: int) -> WordTrace:
    starts = word.token_starts
    if (first, end) == (0, len(starts)):
        return word
    span = starts[first] if first else word.start, starts[end] if end < len(starts) else word.end
    return WordTrace(word.replay.between(first, end), word.spelling, *span, starts[first:end], is_part=True)


def most_instructive(words: list[WordTrace]) -> int:
    """The index of a word that fits on a line, takes a few steps, and preferably ends as several tokens."""

    def interest(index: int) -> tuple[bool, int, bool, int]:
        replay = words[index].replay
        return len(replay.word) <= _PART_CHARS, min(replay.last_step, 2), len(replay.tokens) > 1, len(replay.word)

    return max(range(len(words)), key=interest, default=0)
