"""A worker's job: count tokens, losses and word splits in distinct stretches, each as often as it occurs."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import regex

from explorer.analysis.corpus.encoded import Encoded
from explorer.analysis.corpus.words import UNSPACED
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.bulk import encode_groups
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import Kind, readable
from explorer.tokenizer.stretches import Stretches, edges_of

WORST_WORDS = 50
_CHARS_A_GROUP = 200_000
# Only letters: otherwise web addresses and lines of code would fill the list.
_PLAIN_WORD = regex.compile(rf"(?V1)\p{{P}}?[[\p{{L}}\p{{M}}]--{UNSPACED}]{{2,60}}\p{{P}}?")


class SplitWord(NamedTuple):
    text: str  # with the space before it, if it had one, since that changes its tokens
    pieces: list[str]


class Tally(NamedTuple):
    lengths: Ints  # tokens in each stretch
    ids: Ints  # the distinct ones
    uses: Ints  # of each id
    totals: Counter[str]


def tally(
    engine: Engine, stretches: Stretches, repeats: Ints, worst: list[SplitWord]
) -> tuple[list[Tally], list[SplitWord]]:
    """Tallies that cover the stretches in turn, and the list of worst-split words brought up to date."""
    ranges = stretches.groups(_CHARS_A_GROUP)
    groups = [stretches.between(first, last) for first, last in ranges]
    tallies = []
    for (first, last), group, tokens in zip(ranges, groups, encode_groups(engine, groups), strict=True):
        encoded = Encoded(engine, group, tokens)
        tallies.append(_tally(encoded, repeats[first:last]))
        worst = _worst_words(encoded, worst)
    return tallies, worst


def _tally(encoded: Encoded, repeats: Ints) -> Tally:
    stretches = encoded.stretches
    uses = np.bincount(encoded.places, repeats[encoded.owners], len(encoded.ids)).astype(np.int64)
    totals = {
        "lost_chars": repeats[stretches.owners(encoded.lost)].sum(),
        "unknown_chars": repeats[stretches.owners(encoded.unknown)].sum(),
        "removed_chars": repeats[stretches.owners(encoded.removed)].sum(),
        "destroyed_whitespace": repeats @ encoded.destroyed_whitespace,
        "unknown_tokens": repeats[encoded.owners[encoded.unknown_tokens]].sum(),
        "byte_tokens": uses[encoded.kinds == Kind.BYTE].sum(),
        "continued_words": repeats[encoded.words.owners[encoded.tokens_in_word > 1]].sum(),
    }
    counted = Counter({name: int(total) for name, total in totals.items()})
    return Tally(encoded.lengths, encoded.ids, uses, counted)


def _worst_words(encoded: Encoded, earlier: list[SplitWord]) -> list[SplitWord]:
    text, words = encoded.stretches.text, encoded.words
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
        has_space = start > encoded.stretches.edges[owner] and text[start - 1] == " "
        found.append(SplitWord(text[start - has_space : end], [readable(encoded.pieces[place]) for place in places]))
        known.add(text[start:end])
        if len(found) == WORST_WORDS:
            break
    return sorted(earlier + found, key=lambda each: -len(each.pieces))[:WORST_WORDS]
