"""Tokens for very many short texts at once.

A short text costs the library more than its tokens do, so many travel as one, with a divider between them. That is an
added token, after which the pipeline starts afresh.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from explorer.arrays import Bools, covered, edges_of
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.aligning import align
from explorer.tokenizer.backend.failures import LibraryError
from explorer.tokenizer.backend.library import Backend, Tokens, once_per_backend
from explorer.tokenizer.backend.second_engine import EngineGaveWayError, second_engine
from explorer.tokenizer.backend.threads import in_threads
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.components import Metaspace

# Unicode reserves this code point for a program's internal use, so real texts do not hold it.
_DIVIDER = "\ufdd0"
_BYTES_A_TEXT = 1000
_BYTES_A_GROUP = 350_000  # so that its arrays fit in the processor's cache


def map_encoded[T](backend: Backend, chunks: Chunks, work: Callable[[Chunks, slice, Tokens | None], T]) -> list[T]:
    """`work` is given groups of the chunks, several at once: each with its place, and its tokens.

    Those are None if the library raises on any chunk of the group.
    """
    encode = _by_engine(backend, chunks) or (lambda group, _: _by_library(backend, group))

    def encode_and_work(placed: tuple[Chunks, slice]) -> T:
        try:
            tokens = encode(*placed)
        except LibraryError:
            tokens = None
        return work(*placed, tokens)

    return in_threads(encode_and_work, chunks.groups(_BYTES_A_GROUP))


def _by_engine(backend: Backend, chunks: Chunks) -> Callable[[Chunks, slice], Tokens] | None:
    """The second engine encodes them all at once. Returns a function that gives the tokens of one group."""
    if (engine := second_engine(backend, len(chunks.data))) is None:
        return None
    try:
        all_ids, all_lengths = _in_context(engine.encode, backend, chunks)
    except EngineGaveWayError:
        return None
    edges = edges_of(all_lengths)

    def tokens_of(group: Chunks, place: slice) -> Tokens:
        ids, lengths = all_ids[edges[place.start] : edges[place.stop]].astype(np.int64), all_lengths[place]
        if not (is_refused := engine.refused(group, (ids, lengths))).any():
            return ids, lengths
        served = ids[~is_refused.repeat(lengths)], lengths[~is_refused]
        return _interleaved(is_refused, _by_library(backend, group.only(is_refused)), served)

    return tokens_of


def _marks_only_first(backend: Backend) -> bool:
    """Whether a text's start gets a ▁, which what follows a divider would not."""
    return any(isinstance(step, Metaspace) and step.prepend_scheme == "first" for step in backend.spec.pre_tokenizers)


@once_per_backend
def _dividing(backend: Backend) -> Backend | None:
    spec = backend.spec
    if _marks_only_first(backend) and (len(spec.before_model) > 1 or not backend.cuts.prefixed):
        return None
    return backend.with_added_token(_DIVIDER)


def _by_library(backend: Backend, chunks: Chunks) -> Tokens:
    if (dividing := _dividing(backend)) is None or _DIVIDER.encode() in chunks.data:
        return _in_context(lambda each: backend.encode_batch(list(each)), backend, chunks)
    if not _marks_only_first(backend):
        return _in_context(partial(_encode_divided, dividing), backend, chunks)
    # A document's first chunk is encoded by itself. The others need no context prefix after a divider.
    others = _encode_divided(dividing, chunks.only(chunks.after_cut))
    return _interleaved(chunks.after_cut, others, backend.encode_batch(list(chunks.only(~chunks.after_cut))))


def _interleaved(is_chosen: Bools, chosen: Tokens, others: Tokens) -> Tokens:
    lengths = np.empty(len(is_chosen), np.int64)
    lengths[is_chosen], lengths[~is_chosen] = chosen[1], others[1]
    ids, is_of_chosen = np.empty(lengths.sum(), np.int64), is_chosen.repeat(lengths)
    ids[is_of_chosen], ids[~is_of_chosen] = chosen[0], others[0]
    return ids, lengths


def _in_context(encode: Callable[[Chunks], Tokens], backend: Backend, chunks: Chunks) -> Tokens:
    """Encode each chunk after its context prefix, if it needs one, and leave out the prefix's tokens."""
    texts, is_prefixed = chunks.in_context(backend.cuts)
    ids, lengths = encode(texts)
    if not is_prefixed.any():
        return ids, lengths
    prefix_ids = backend.encode(backend.cuts.context_prefix)
    skipped = edges_of(lengths)[:-1][is_prefixed, None] + np.arange(len(prefix_ids))
    return np.delete(ids, skipped), lengths - len(prefix_ids) * is_prefixed


def _encode_divided(dividing: Backend, chunks: Chunks) -> Tokens:
    # No UTF-8 has the byte FF, so it can hold each divider's place.
    marked = np.insert(chunks.utf8, chunks.byte_edges[:-1], 0xFF).tobytes()
    edges = chunks.byte_edges + np.arange(len(chunks) + 1)
    text_edges = np.unique(edges[edges.searchsorted([*range(0, len(marked), _BYTES_A_TEXT), len(marked)])])
    texts = [marked[start:end].replace(b"\xff", _DIVIDER.encode()) for start, end in pairwise(text_edges.tolist())]
    ids, _ = dividing.encode_batch([text.decode() for text in texts])
    is_divider = ids == dividing.id_of(_DIVIDER)
    return ids[~is_divider], np.diff(np.flatnonzero(is_divider), append=len(ids)) - 1


def align_each(backend: Backend, chunks: Chunks) -> Alignment:
    """`align` for each chunk, with offsets into `chunks.text`."""
    excerpts, dividing = _rejoined(chunks, backend.cuts).excerpts(backend.cuts), _dividing(backend)
    if dividing is None or _marks_only_first(backend) or _DIVIDER in chunks.text or not excerpts:
        return Alignment.join([align(backend, excerpt.text).placed(excerpt) for excerpt in excerpts])
    found = align(dividing, _DIVIDER.join(excerpt.text for excerpt in excerpts))

    edges = edges_of(np.array([len(excerpt.text) + 1 for excerpt in excerpts]))
    in_prefix = covered(edges[:-1], edges[:-1] + [excerpt.prefix_length for excerpt in excerpts], edges[-1])
    is_own = ~in_prefix
    is_own[edges[1:] - 1] = False  # the dividers
    position = edges_of(is_own)  # in the chunks' own text
    kept = (found.ids != dividing.id_of(_DIVIDER)) & ~in_prefix[found.starts]
    starts, ends = position[found.starts[kept]], position[found.ends[kept]]
    lost, erased = (position[each[is_own[each]]] for each in (found.lost, found.erased))
    return Alignment(found.ids[kept], starts, ends, found.kinds[kept], lost, found.pieces, erased)


def _rejoined(chunks: Chunks, cuts: Cuts) -> Chunks:
    """Neighbours that meet at a safe cut can be encoded as one text."""
    joins = np.isin(chunks.byte_edges[:-1], cuts.positions(chunks.data))
    if cuts.prefixed:
        joins &= chunks.after_cut
    return Chunks(chunks.data, np.append(chunks.byte_edges[:-1][~joins], len(chunks.data)), chunks.after_cut[~joins])
