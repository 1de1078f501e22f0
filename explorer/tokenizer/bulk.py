"""The library's tokens for very many short texts at once."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from explorer.tokenizer.alignment import Alignment, Ints, covered
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.cuts import Cuts, code_points
from explorer.tokenizer.divider import DIVIDER, DividingEngine, dividing_library
from explorer.tokenizer.encoding import align
from explorer.tokenizer.engine import Engine, is_library_failure
from explorer.tokenizer.pieces import Kind
from explorer.tokenizer.stretches import Stretches, edges_of

_CALLS_A_GROUP = 400


Tokens = tuple[Ints, Ints]  # all the ids, and how many belong to each stretch


def encode_groups(engine: Engine, groups: list[Stretches]) -> Iterator[Tokens | None]:
    """Each group's tokens, or None if the library raises on any of its stretches."""
    leads, dividing = engine.derived(find_cuts).leads, engine.derived(dividing_library)
    if dividing is None or any(DIVIDER in group.text for group in groups):
        yield from map(partial(_encode_group, partial(_one_by_one, engine.library), leads), groups)
        return
    # The library lets go of the interpreter while it works, so it can run ahead of whoever uses the tokens.
    with ThreadPoolExecutor(2) as threads:
        yield from threads.map(partial(_encode_group, partial(_divided, dividing), leads), groups)


def _encode_group(encode: Callable[[list[str]], Tokens], leads: dict[str, str], group: Stretches) -> Tokens | None:
    texts = list(group)
    try:
        if not group.led.any():
            return encode(texts)
        before = _leads(leads, group)
        ids, lengths = encode(list(map(str.__add__, before, texts, strict=True)))
        lead_tokens = {lead: len(encode([lead])[0]) for lead in set(before)}
    except BaseException as error:
        if is_library_failure(error):
            return None
        raise
    skipped = np.array([lead_tokens[lead] for lead in before])
    return ids[np.arange(len(ids)) >= (edges_of(lengths)[:-1] + skipped).repeat(lengths)], lengths - skipped


def _one_by_one(library: Any, texts: list[str]) -> Tokens:
    encodings = library.encode_batch_fast(texts)
    return _ids(encodings), np.fromiter(map(len, encodings), np.int64)


def _divided(dividing: Any, texts: list[str]) -> Tokens:
    """A short text costs the library more than its tokens do, so many travel together with dividers between."""
    step = max(len(texts) // _CALLS_A_GROUP, 1)
    joined = [DIVIDER.join(texts[first : first + step]) + DIVIDER for first in range(0, len(texts), step)]
    ids = _ids(dividing.encode_batch_fast(joined))
    is_divider = ids == dividing.token_to_id(DIVIDER)
    return ids[~is_divider], np.diff(np.flatnonzero(is_divider), prepend=-1) - 1


def _ids(encodings: list[Any]) -> Ints:
    return np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)


def bytes_and_kinds(engine: Engine, ids: Ints) -> tuple[list[bytes], Ints]:
    """What `engine.piece` says of each id. Most pieces are plain text, and need not be looked at one by one."""
    spelling, kinds = engine.spelling, np.full(len(ids), Kind.TEXT, np.int64)
    if spelling.byte_level or spelling.byte_fallback:
        data, odd = [b""] * len(ids), np.arange(len(ids))
    else:
        data = list(map(str.encode, spelling.escaped_texts(list(map(engine.library.id_to_token, ids.tolist())))))
        odd = np.flatnonzero(
            np.isin(ids, list(engine.added)) | (ids == (-1 if engine.unknown_id is None else engine.unknown_id))
        )
    for place, piece in zip(odd.tolist(), map(engine.piece, ids[odd].tolist()), strict=True):
        if piece:
            data[place], kinds[place] = piece.data, piece.kind
    return data, kinds


def align_each(engine: Engine, stretches: Stretches) -> Alignment:
    """`align` for each stretch, with offsets into `stretches.text`."""
    if not len(stretches):
        return Alignment.join([])
    leads, texts = _runs(engine.derived(find_cuts), stretches)
    edges = edges_of(np.fromiter(map(len, texts), np.int64) + 1)
    if engine.derived(dividing_library) is None or DIVIDER in stretches.text:
        parts = zip(texts, edges.tolist(), strict=False)
        found = Alignment.join([align(engine, text).between(0, None, shift) for text, shift in parts])
        kept = np.ones(len(found.ids), bool)
    else:
        dividing = engine.derived(DividingEngine)
        found = align(dividing, DIVIDER.join(texts))
        kept = found.ids != dividing.divider_id

    # Take the leads and dividers out again.
    is_lead = covered(edges[:-1], edges[:-1] + leads, edges[-1])
    is_own = ~is_lead
    is_own[edges[1:] - 1] = False
    kept &= ~is_lead[found.starts]
    position = edges_of(is_own.astype(np.int64))
    starts, ends = position[found.starts[kept]], position[found.ends[kept]]
    lost, erased = (position[each[is_own[each]]] for each in (found.lost, found.erased))
    return Alignment(found.ids[kept], starts, ends, found.kinds[kept], lost, found.pieces, erased)


def _runs(cuts: Cuts, stretches: Stretches) -> tuple[Ints, list[str]]:
    """Neighbours that meet at a safe cut as one text, with its lead in front; and the length of each lead."""
    text, edges = stretches.text, stretches.edges
    joins = np.isin(edges[:-1], cuts.positions(code_points(text)))
    if any(cuts.leads.values()):
        joins &= stretches.led
    runs = Stretches(text, np.append(edges[:-1][~joins], len(text)), stretches.led[~joins])
    leads = _leads(cuts.leads, runs)
    return np.fromiter(map(len, leads), np.int64), list(map(str.__add__, leads, runs, strict=True))


def _leads(leads: dict[str, str], stretches: Stretches) -> list[str]:
    return [leads[text[0]] if led else "" for text, led in zip(stretches, stretches.led.tolist(), strict=True)]
