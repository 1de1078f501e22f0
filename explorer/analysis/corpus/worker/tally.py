"""Count tokens, losses and word splits in distinct chunks, each as often as it occurs."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from explorer.analysis.corpus.documents import SplitWord
from explorer.analysis.corpus.worker.encoded_words import EncodedWords
from explorer.arrays import Ints, edges_of
from explorer.corpus.column_kinds import UNSPACED
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.batches import encode_groups
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.pieces import Kind, readable

WORST_WORDS = 50
_CHARS_A_GROUP = 200_000
# Only letters: otherwise web addresses and lines of code would fill the list.
_PLAIN_WORD = regex.compile(rf"(?V1)\p{{P}}?[[\p{{L}}\p{{M}}]--{UNSPACED}]{{2,60}}\p{{P}}?")


class Tally(NamedTuple):
    lengths: Ints  # tokens in each chunk
    ids: Ints  # the distinct ones
    uses: Ints  # of each id
    totals: Counter[str]


def tally(
    backend: Backend, chunks: Chunks, repeats: Ints, worst: list[SplitWord]
) -> tuple[list[Tally], list[SplitWord]]:
    """Tallies that cover the chunks in turn, and the list of worst-split words brought up to date."""
    ranges = chunks.groups(_CHARS_A_GROUP)
    groups = [chunks.between(first, last) for first, last in ranges]
    tallies = []
    for (first, last), group, tokens in zip(ranges, groups, encode_groups(backend, groups), strict=True):
        encoded = EncodedWords(backend, group, tokens)
        tallies.append(_tally(encoded, repeats[first:last]))
        worst = _worst_words(encoded, worst)
    return tallies, worst


def _tally(encoded: EncodedWords, repeats: Ints) -> Tally:
    chunks = encoded.chunks
    uses = np.bincount(encoded.places, repeats[encoded.owners], len(encoded.ids)).astype(np.int64)
    totals = {
        "lost_chars": repeats[chunks.owners(encoded.lost)].sum(),
        "unknown_chars": repeats[chunks.owners(encoded.unknown)].sum(),
        "removed_chars": repeats[chunks.owners(encoded.removed)].sum(),
        "destroyed_whitespace": repeats @ encoded.destroyed_whitespace,
        "unknown_tokens": repeats[encoded.owners[encoded.unknown_tokens]].sum(),
        "byte_tokens": uses[encoded.kinds == Kind.BYTE].sum(),
        "continued_words": repeats[encoded.words.owners[encoded.tokens_in_word > 1]].sum(),
    }
    return Tally(encoded.lengths, encoded.ids, uses, Counter({name: int(total) for name, total in totals.items()}))


def _worst_words(encoded: EncodedWords, earlier: list[SplitWord]) -> list[SplitWord]:
    text, words = encoded.chunks.text, encoded.words
    to_beat = len(earlier[-1].pieces) if len(earlier) == WORST_WORDS else 1
    candidates = np.flatnonzero(encoded.tokens_in_word > to_beat)
    candidates = candidates[np.argsort(-encoded.tokens_in_word[candidates], kind="stable")]
    known, token_edges = {each.text.lstrip(" ") for each in earlier}, edges_of(encoded.lengths)
    found: list[SplitWord] = []
    columns = (column.tolist() for column in (candidates, words.starts[candidates], words.ends[candidates]))
    for word, start, end in zip(*columns, strict=True):
        if not _PLAIN_WORD.fullmatch(text, start, end) or text[start:end] in known:
            continue
        owner = words.owners[word]
        tokens = slice(token_edges[owner], token_edges[owner + 1])
        places = encoded.places[tokens][encoded.word_of_token[tokens] == word]
        has_space = start > encoded.chunks.edges[owner] and text[start - 1] == " "
        pieces = [readable(encoded.pieces[place]) for place in places]
        found.append(SplitWord(text[start - 1 if has_space else start : end], pieces))
        known.add(text[start:end])
        if len(found) == WORST_WORDS:
            break
    return sorted(earlier + found, key=lambda each: -len(each.pieces))[:WORST_WORDS]
