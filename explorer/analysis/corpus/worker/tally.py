"""Count text, tokens, losses and word splits in distinct chunks, each as often as it occurs."""

from collections import Counter
from functools import reduce
from typing import NamedTuple

import numpy as np
import regex

from explorer.analysis.corpus.documents import SplitWord
from explorer.analysis.corpus.worker.encoded_words import EncodedWords
from explorer.analysis.corpus.worker.spelled import piece_table
from explorer.arrays import Ints, concatenated, in_class, sums
from explorer.corpus.column_kinds import UNSPACED
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.batches import map_encoded
from explorer.tokenizer.backend.library import Tokens
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.pieces import Kind

WORST_WORDS = 50
_LONGEST_WORD = 60
# Only letters: otherwise web addresses and lines of code would fill the list.
_PLAIN_WORD = regex.compile(rf"(?V1)\p{{P}}?[[\p{{L}}\p{{M}}]--{UNSPACED}]{{2,{_LONGEST_WORD}}}\p{{P}}?")


class Tally(NamedTuple):
    lengths: Ints  # tokens in each chunk
    ids: Ints  # the distinct ones
    uses: Ints  # of each id
    totals: Counter[str]
    worst_words: list[SplitWord]  # the earlier ones too


def tally(backend: Backend, chunks: Chunks, repeats: Ints, worst: list[SplitWord]) -> Tally:
    def of_group(
        group: Chunks, place: slice, tokens: Tokens | None
    ) -> tuple[Ints, Ints, Counter[str], list[SplitWord]]:
        encoded = EncodedWords(backend, group, tokens)
        uses = encoded.uses(repeats[place])
        return encoded.lengths, uses, _totals(encoded, repeats[place], uses), _worst_words(encoded, worst)

    lengths, uses, totals, words = zip(*map_encoded(backend, chunks, of_group), strict=True)
    distinct: dict[str, SplitWord] = {}
    for each in [*worst, *(word for of_one in words for word in of_one)]:
        distinct.setdefault(each.text.lstrip(" "), each)
    worst = sorted(distinct.values(), key=lambda each: -len(each.pieces))[:WORST_WORDS]
    return Tally(concatenated(lengths), *piece_table(backend).used(reduce(np.add, uses)), sum(totals, Counter()), worst)


def _totals(encoded: EncodedWords, repeats: Ints, uses: Ints) -> Counter[str]:
    chunks, unknown_tokens = encoded.chunks, np.flatnonzero(encoded.kinds == Kind.UNKNOWN.value)
    totals = {
        "chars": repeats @ np.diff(chunks.edges),
        "bytes": repeats @ np.diff(chunks.byte_edges),
        "words": repeats[encoded.words.owners].sum(),
        "unspaced_chars": repeats @ sums(in_class(chunks.points, UNSPACED), chunks.edges),
        "lost_chars": repeats[chunks.owners(encoded.lost)].sum(),
        "unknown_chars": repeats[chunks.owners(encoded.unknown)].sum(),
        "removed_chars": repeats[chunks.owners(encoded.removed)].sum(),
        "destroyed_whitespace": repeats @ encoded.destroyed_whitespace,
        "unknown_tokens": repeats[encoded.owners(unknown_tokens)].sum(),
        "byte_tokens": uses[encoded.table.is_byte_token].sum(),
        "continued_words": repeats[encoded.words.owners[encoded.tokens_in_word > 1]].sum(),
    }
    return Counter({name: int(total) for name, total in totals.items()})


def _worst_words(encoded: EncodedWords, earlier: list[SplitWord]) -> list[SplitWord]:
    """Those that might join the earlier ones."""
    text, words = encoded.chunks.text, encoded.words
    to_beat = len(earlier[-1].pieces) if len(earlier) == WORST_WORDS else 1
    candidates = np.flatnonzero((encoded.tokens_in_word > to_beat) & (words.ends - words.starts <= _LONGEST_WORD + 2))
    candidates = candidates[np.argsort(-encoded.tokens_in_word[candidates], kind="stable")]
    known = {each.text.lstrip(" ") for each in earlier}
    found: list[SplitWord] = []
    columns = (column.tolist() for column in (candidates, words.starts[candidates], words.ends[candidates]))
    for word, start, end in zip(*columns, strict=True):
        if not _PLAIN_WORD.fullmatch(text, start, end, concurrent=False) or text[start:end] in known:
            continue
        owner = words.owners[word]
        tokens = slice(encoded.token_edges[owner], encoded.token_edges[owner + 1])
        ids = encoded.ids[tokens][encoded.word_of_token[tokens] == word].tolist()
        has_space = start > encoded.chunks.edges[owner] and text[start - 1] == " "
        pieces = encoded.backend.pieces(ids)
        found.append(SplitWord(text[start - 1 if has_space else start : end], [pieces[each].text for each in ids]))
        known.add(text[start:end])
        if len(found) == WORST_WORDS:
            break
    return found
