"""Each document's count, and its problems, for a batch of texts or of rendered chats."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.analysis.chat.token_marks import ChatSpans, token_marks
from explorer.analysis.dataset.worker.documents import EncodedBatch, in_order
from explorer.analysis.dataset.worker.placed import EncodedRows, PlacedTokens
from explorer.arrays import Bools, Ints, concatenated, edges_of
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.boundaries.chunks import Chunks, Tail, split

_MOST_CULPRITS = 200
_AROUND = 20


class Culprits(NamedTuple):
    """What gives documents one problem."""

    counts: Ints  # in each document
    texts: list[str]  # some of the characters or tokens
    example: str
    token_ids: tuple[int, ...] = ()


class BatchCount(NamedTuple):
    """Each column has a value for each document that ends in the batch, and then one for the unfinished rest."""

    columns: dict[str, Ints]
    problems: dict[str, Culprits]  # by code
    ids: Ints  # the distinct ones
    uses: Ints
    tail: Tail


def count_texts(backend: Backend, name: str, tail: Tail, text: str, ends: Ints) -> BatchCount:
    batch = _encoded(backend, name, tail, text, ends, EncodedRows)
    counted, specials = _counted(batch), [(group, group.specials) for group in batch.groups]
    for group, places in [each for each in specials if len(each[1])][:1]:
        per_chunk = concatenated(
            np.bincount(each.owners[found], minlength=len(each.chunks)) for each, found in specials
        )
        ids = concatenated(each.token_ids[found] for each, found in specials)
        [chunk] = group.chunks.take(group.owners[places[:1]])
        counted.problems["special-in-text"] = _tokens_to_blame(backend, batch.per_document(per_chunk), ids, chunk[:200])
    return counted


def count_chats(backend: Backend, name: str, text: str, ends: Ints, spans: ChatSpans, template: str) -> BatchCount:
    batch = _encoded(backend, name, Tail(), text, ends, PlacedTokens)
    counted, tokens, edges = _counted(batch), in_order(batch), edges_of(batch.token_counts)
    marks = token_marks(tokens, spans, outline(backend).offset_rules, template)

    def per_document(chosen: Bools) -> Ints:
        return np.diff(np.flatnonzero(chosen).searchsorted(edges))

    trained_counts = per_document(marks.trained)
    trained, trained_edges = np.append(np.flatnonzero(marks.trained), 0), edges_of(trained_counts)
    counted.columns.update(
        trained_tokens=trained_counts,
        template_tokens=per_document(~marks.from_message),
        first_trained=np.where(trained_counts, trained[trained_edges[:-1]] - edges[:-1], -1),
        last_trained=np.where(trained_counts, trained[trained_edges[1:] - 1] - edges[:-1], -1),
    )
    if len(typed := np.flatnonzero(marks.typed_special)):
        start, end = tokens.starts[typed[0]], tokens.ends[typed[0]]
        document_start = ends[ends <= start].max(initial=0)
        example = text[max(start - _AROUND, document_start) : end]
        counts = per_document(marks.typed_special)
        counted.problems["special-in-message"] = _tokens_to_blame(backend, counts, tokens.ids[typed], example)
    return counted


def _encoded[T: EncodedRows](
    backend: Backend, name: str, tail: Tail, text: str, ends: Ints, kind: type[T]
) -> EncodedBatch[T]:
    parts = split(backend.cuts, tail, text, ends)
    parts.check_lengths(name)
    return EncodedBatch(backend, parts, kind)


def _counted[T: EncodedRows](batch: EncodedBatch[T]) -> BatchCount:
    first, second = batch.first_ids(2)
    losses = {
        "lost-characters": _characters_to_blame(batch, lambda group: group.lost),
        "unknown-characters": _characters_to_blame(batch, lambda group: group.unknown),
    }
    columns = {"tokens": batch.token_counts, "first_id": first, "second_id": second}
    return BatchCount(columns, {code: each for code, each in losses.items() if each}, *batch.uses(), batch.parts.tail)


def _characters_to_blame[T: EncodedRows](batch: EncodedBatch[T], positions_in: Callable[[T], Ints]) -> Culprits | None:
    places = [(group.chunks, positions_in(group)) for group in batch.groups]
    if not (first := next((each for each in places if len(each[1])), None)):
        return None
    per_chunk = concatenated(np.bincount(chunks.owners(found), minlength=len(chunks)) for chunks, found in places)
    chars = (chunks.text[position] for chunks, found in places for position in found[:_MOST_CULPRITS].tolist())
    return Culprits(batch.per_document(per_chunk), list(dict.fromkeys(chars)), _around(*first))


def _around(chunks: Chunks, positions: Ints) -> str:
    [owner], position = chunks.owners(positions[:1]), positions[0]
    return chunks.text[max(position - _AROUND, chunks.edges[owner]) : min(position + _AROUND, chunks.edges[owner + 1])]


def _tokens_to_blame(backend: Backend, counts: Ints, ids: Ints, example: str) -> Culprits:
    pieces = backend.pieces(list(dict.fromkeys(ids.tolist()))[:_MOST_CULPRITS])
    return Culprits(counts, [piece.raw for piece in pieces.values()], example, tuple(pieces))
