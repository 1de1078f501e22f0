"""Tokens for very many short texts at once.

A short text costs the library more than its tokens do, so many travel as one, with a divider between them. That is an
added token, after which the pipeline starts afresh.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import batched

import numpy as np

from explorer.arrays import code_points, covered, edges_of
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.aligning import align
from explorer.tokenizer.backend.failures import LibraryError
from explorer.tokenizer.backend.library import Backend, Tokens, once_per_backend
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.components import Metaspace

# Unicode reserves this code point for a program's internal use, so real texts do not hold it.
_DIVIDER = "\ufdd0"
_TEXTS_A_CALL = 400


def _marks_only_first(backend: Backend) -> bool:
    """Whether a text's start gets a ▁, which what follows a divider would not."""
    return any(isinstance(step, Metaspace) and step.prepend_scheme == "first" for step in backend.spec.pre_tokenizers)


@once_per_backend
def _dividing(backend: Backend) -> Backend | None:
    if _marks_only_first(backend) and (backend.spec.normalizers or not backend.cuts.prefixed):
        return None
    return backend.with_added_token(_DIVIDER)


def encode_groups(backend: Backend, groups: list[Chunks]) -> Iterator[Tokens | None]:
    """Each group's tokens, or None if the library raises on any of its chunks."""
    dividing = _dividing(backend)
    if dividing is None or any(_DIVIDER in group.text for group in groups):
        yield from map(partial(_encode_group, backend.encode_batch, backend.cuts), groups)
        return
    encode = partial(_encode_group, partial(_encode_divided, dividing), backend.cuts)
    with ThreadPoolExecutor(2) as threads:  # the library runs ahead of whoever uses the tokens
        yield from threads.map(
            partial(_encode_starts_apart, dividing) if _marks_only_first(backend) else encode, groups
        )


def _encode_starts_apart(dividing: Backend, group: Chunks) -> Tokens | None:
    """A document's first chunk is encoded by itself. The others need no context prefix after a divider."""
    firsts, others = np.flatnonzero(~group.after_cut), np.flatnonzero(group.after_cut)
    try:
        ids, lengths = zip(
            dividing.encode_batch(list(group.take(firsts))),
            _encode_divided(dividing, list(group.take(others))),
            strict=True,
        )
    except LibraryError:
        return None
    owners = np.concatenate([firsts, others]).repeat(np.concatenate(lengths))
    return np.concatenate(ids)[np.argsort(owners, kind="stable")], np.bincount(owners, minlength=len(group))


def _encode_group(encode: Callable[[list[str]], Tokens], cuts: Cuts, group: Chunks) -> Tokens | None:
    try:
        if not group.after_cut.any():
            return encode(list(group))
        excerpts = group.excerpts(cuts)
        ids, lengths = encode([excerpt.text for excerpt in excerpts])
        prefix_tokens = len(encode([cuts.context_prefix])[0])
    except LibraryError:
        return None
    skipped = np.array([prefix_tokens if excerpt.prefix_length else 0 for excerpt in excerpts])
    starts = edges_of(lengths)[:-1]
    return ids[~covered(starts, starts + skipped, len(ids))], lengths - skipped


def _encode_divided(dividing: Backend, texts: list[str]) -> Tokens:
    groups = batched(texts, max(len(texts) // _TEXTS_A_CALL, 1), strict=False)
    ids, _ = dividing.encode_batch([_DIVIDER + _DIVIDER.join(group) for group in groups])
    is_divider = ids == dividing.id_of(_DIVIDER)
    return ids[~is_divider], np.diff(np.flatnonzero(is_divider), append=len(ids)) - 1


def align_each(backend: Backend, chunks: Chunks) -> Alignment:
    """`align` for each chunk, with offsets into `chunks.text`."""
    excerpts, dividing = _rejoined(chunks, backend.cuts).excerpts(backend.cuts), _dividing_for_alignment(backend)
    if dividing is None or _DIVIDER in chunks.text or not excerpts:
        return Alignment.join([align(backend, excerpt.text).placed(excerpt) for excerpt in excerpts])
    found = align(dividing, _DIVIDER.join(excerpt.text for excerpt in excerpts))

    edges = edges_of(np.array([len(excerpt.text) + 1 for excerpt in excerpts]))
    in_prefix = covered(edges[:-1], edges[:-1] + [excerpt.prefix_length for excerpt in excerpts], edges[-1])
    is_own = ~in_prefix
    is_own[edges[1:] - 1] = False  # the dividers
    position = edges_of(is_own.astype(np.int64))  # in the chunks' own text
    kept = (found.ids != dividing.id_of(_DIVIDER)) & ~in_prefix[found.starts]
    starts, ends = position[found.starts[kept]], position[found.ends[kept]]
    lost, erased = (position[each[is_own[each]]] for each in (found.lost, found.erased))
    return Alignment(found.ids[kept], starts, ends, found.kinds[kept], lost, found.pieces, erased)


@once_per_backend
def _dividing_for_alignment(backend: Backend) -> Backend | None:
    """Another twin, since aligning changes a setting of the library's, which no other thread may be using."""
    return None if _marks_only_first(backend) else backend.with_added_token(_DIVIDER)


def _rejoined(chunks: Chunks, cuts: Cuts) -> Chunks:
    """Neighbours that meet at a safe cut can be encoded as one text."""
    joins = np.isin(chunks.edges[:-1], cuts.positions(code_points(chunks.text)))
    if cuts.prefixed:
        joins &= chunks.after_cut
    return Chunks(chunks.text, np.append(chunks.edges[:-1][~joins], len(chunks.text)), chunks.after_cut[~joins])
