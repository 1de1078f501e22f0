"""Each chunk's count, and its problems."""

import numpy as np

from explorer.analysis.corpus.worker.encoded import Encoded
from explorer.analysis.dataset.counts import MOST_CULPRITS, NO_ID, Culprits, TokenCounts
from explorer.arrays import Ints
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.batches import map_encoded
from explorer.tokenizer.backend.library import Tokens
from explorer.tokenizer.backend.second_engine import second_engine
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.pieces import Kind

AROUND = 20  # characters of an example, on each side


def is_quick_on_documents(backend: Backend, text_bytes: int) -> bool:
    """Whether looking for repeated words would take longer than encoding them all."""
    engine = second_engine(backend, text_bytes)
    return engine is not None and engine.scope.is_quick_on_documents


def count_texts(backend: Backend, chunks: Chunks, repeats: Ints) -> TokenCounts:
    def of_group(group: Chunks, place: slice, tokens: Tokens | None) -> TokenCounts:
        encoded = Encoded(backend, group, tokens)
        counts = counts_of(encoded, repeats[place])
        if len(specials := np.flatnonzero(encoded.kinds == Kind.SPECIAL.value)):
            ids, owners = encoded.ids[specials], encoded.owners(specials)
            example = _around_token(group, owners[0], backend.raw_piece(int(ids[0])) or "")
            counts.problems["special-in-text"] = tokens_to_blame(backend, np.unique(owners), ids, example)
        return counts

    return TokenCounts.join(map_encoded(backend, chunks, of_group))


def counts_of(encoded: Encoded, repeats: Ints) -> TokenCounts:
    leading_ids = np.full((len(encoded.chunks), 2), NO_ID)
    for place in (0, 1):
        has_it = encoded.lengths > place
        leading_ids[has_it, place] = encoded.ids[encoded.token_edges[:-1][has_it] + place]
    losses = {"lost-characters": encoded.lost, "unknown-characters": encoded.unknown}
    problems = {code: _characters_to_blame(encoded.chunks, found) for code, found in losses.items() if len(found)}
    return TokenCounts(encoded.lengths, leading_ids, problems, *encoded.table.used(encoded.uses(repeats)))


def _characters_to_blame(chunks: Chunks, positions: Ints) -> Culprits:
    owners, first = chunks.owners(positions), positions[0]
    chars = dict.fromkeys(chunks.text[position] for position in positions[:MOST_CULPRITS].tolist())
    example = chunks.text[
        max(first - AROUND, chunks.edges[owners[0]]) : min(first + AROUND, chunks.edges[owners[0] + 1])
    ]
    return Culprits(np.unique(owners), list(chars), example)


def _around_token(chunks: Chunks, index: int, content: str) -> str:
    """A chunk may be a whole document."""
    text = chunks.text[chunks.edges[index] : chunks.edges[index + 1]]
    start = max(text.find(content), 0)
    return text[max(start - AROUND, 0) : start + len(content) + AROUND]


def tokens_to_blame(backend: Backend, places: Ints, ids: Ints, example: str) -> Culprits:
    pieces = backend.pieces(list(dict.fromkeys(ids.tolist()))[:MOST_CULPRITS])
    return Culprits(places, [piece.raw for piece in pieces.values()], example, tuple(pieces))
