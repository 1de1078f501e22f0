"""Each rendered chat's count, with what is trained on and what the template wrote."""

from typing import cast

import numpy as np

from explorer.analysis.chat.token_marks import ChatSpans, token_marks
from explorer.analysis.dataset.counts import TokenCounts
from explorer.analysis.dataset.worker.chunk_counts import AROUND, counts_of, tokens_to_blame
from explorer.analysis.dataset.worker.placed import PlacedTokens
from explorer.arrays import Ints, char_edges, concatenated, edges_of, sums
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.batches import map_encoded
from explorer.tokenizer.backend.library import Tokens
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.splitting import Splitter, SplitText


def count_chats(
    backend: Backend, name: str, text: str, ends: Ints, spans: ChatSpans, template: str
) -> tuple[TokenCounts, dict[str, Ints]]:
    """And further columns. As in `TokenCounts.by_document`, each has one more value than there are chats."""
    split = _split(backend, name, text, ends)
    repeats = split.repeats

    def of_group(group: Chunks, place: slice, tokens: Tokens | None) -> tuple[TokenCounts, Alignment]:
        placed = PlacedTokens(backend, group, tokens)
        return counts_of(placed, repeats[place]), placed.alignment()

    found = map_encoded(backend, split.chunks, of_group)
    of_chunks = TokenCounts.join([counts for counts, _ in found])
    counted, distinct = of_chunks.by_document(split), Alignment.join([alignment for _, alignment in found])
    distinct.pieces.update(backend.pieces(counted.ids.tolist()))
    tokens, edges = _in_order(distinct, of_chunks.tokens, split), edges_of(counted.tokens)
    marks = token_marks(tokens, spans, outline(backend).offset_rules, template)

    if len(typed := np.flatnonzero(marks.typed_special)):
        start, end = tokens.starts[typed[0]], tokens.ends[typed[0]]
        document_start = ends[ends <= start].max(initial=0)
        example = text[max(start - AROUND, document_start) : end]
        places = np.flatnonzero(sums(marks.typed_special, edges))
        counted.problems["special-in-message"] = tokens_to_blame(backend, places, tokens.ids[typed], example)
    trained_counts = sums(marks.trained, edges)
    trained, trained_edges = np.append(np.flatnonzero(marks.trained), 0), edges_of(trained_counts)
    return counted, {
        "tokens": counted.tokens,
        "trained_tokens": trained_counts,
        "template_tokens": sums(~marks.from_message, edges),
        "first_trained": np.where(trained_counts, trained[trained_edges[:-1]] - edges[:-1], -1),
        "last_trained": np.where(trained_counts, trained[trained_edges[1:] - 1] - edges[:-1], -1),
    }


def _split(backend: Backend, name: str, text: str, ends: Ints) -> SplitText:
    splitter, data = Splitter(backend.cuts, name), text.encode()
    splitter.add(data, ends if text.isascii() else char_edges(np.frombuffer(data, np.uint8))[ends])
    return splitter.take()


def _in_order(distinct: Alignment, chunk_tokens: Ints, split: SplitText) -> Alignment:
    """All the text's tokens, from those of its distinct chunks, whose offsets are each into its own chunk."""
    lengths = chunk_tokens[split.order]
    chosen = (edges_of(chunk_tokens)[split.order] - edges_of(lengths)[:-1]).repeat(lengths)
    chosen += np.arange(len(chosen))

    def spread(values: Ints, kind: type[np.integer] = np.int32) -> Ints:
        """There are millions of tokens, and narrow integers save much of the time."""
        return cast(Ints, values.astype(kind)[chosen])

    shift = edges_of(np.diff(split.chunks.edges)[split.order])[:-1].astype(np.int32).repeat(lengths)
    starts, ends = spread(distinct.starts) + shift, spread(distinct.ends) + shift
    ids, kinds = spread(distinct.ids, np.uint32), spread(distinct.kinds, np.int8)
    return Alignment(ids, starts, ends, kinds, concatenated([]), distinct.pieces)
