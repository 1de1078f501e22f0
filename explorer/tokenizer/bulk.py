"""The library's tokens for very many short texts at once."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, pairwise
from typing import Any

import numpy as np
import tokenizers

from explorer.tokenizer.alignment import Alignment, Ints
from explorer.tokenizer.components import components
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.cuts import code_points
from explorer.tokenizer.encoding import align
from explorer.tokenizer.engine import Engine, is_library_failure
from explorer.tokenizer.stretches import Stretches, edges_of

# Unicode reserves this code point for a program's private use, so real texts do not hold it.
_DIVIDER = "\ufdd0"
_CALLS_A_GROUP = 400


Tokens = tuple[Ints, Ints]  # all the ids, and how many belong to each stretch


def encode_groups(engine: Engine, groups: list[Stretches]) -> Iterator[Tokens | None]:
    """Each group's tokens, or None if the library raises on any of its stretches."""
    leads, dividing = engine.derived(find_cuts).leads, engine.derived(_dividing_tokenizer)
    if dividing is None or any(_DIVIDER in group.text for group in groups):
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
        before = [leads[text[0]] if led else "" for text, led in zip(texts, group.led.tolist(), strict=True)]
        ids, lengths = encode(list(map(str.__add__, before, texts)))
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
    joined = [_DIVIDER.join(texts[first : first + step]) + _DIVIDER for first in range(0, len(texts), step)]
    ids = _ids(dividing.encode_batch_fast(joined))
    is_divider = ids == dividing.token_to_id(_DIVIDER)
    return ids[~is_divider], np.diff(np.flatnonzero(is_divider), prepend=-1) - 1


def _ids(encodings: list[Any]) -> Ints:
    return np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)


def _dividing_tokenizer(engine: Engine) -> Any:
    """The same tokenizer with the divider as an added token, after which the pipeline starts afresh.

    None if that could change any other token.
    """
    library = engine.library
    if any(step.get("prepend_scheme") == "first" for step in components(engine.config, "pre_tokenizer")):
        return None
    if library.token_to_id(_DIVIDER) is not None or any(_DIVIDER in token.content for token in engine.added.values()):
        return None
    dividing = tokenizers.Tokenizer(library.model)  # shares the model, and so costs no time or memory
    dividing.normalizer, dividing.pre_tokenizer = library.normalizer, library.pre_tokenizer
    dividing.add_tokens([token for _, token in sorted(engine.added.items())])
    if dividing.get_added_tokens_decoder() != engine.added:
        return None
    dividing.add_tokens([tokenizers.AddedToken(_DIVIDER, normalized=False)])
    # Where the file's ids have gaps, the divider can get one that is taken.
    return dividing if library.id_to_token(dividing.token_to_id(_DIVIDER)) is None else None


def align_each(engine: Engine, stretches: Stretches) -> Alignment:
    """`align` for each stretch, with offsets into `stretches.text`. Neighbours that meet at a safe cut share a call."""
    cuts, text, edges = engine.derived(find_cuts), stretches.text, stretches.edges
    joins = np.isin(edges[:-1], cuts.positions(code_points(text)))
    if any(cuts.leads.values()):
        joins &= stretches.led
    parts = []
    for first, last in pairwise([*np.flatnonzero(~joins).tolist(), len(stretches)]):
        part = align(engine, text[edges[first] : edges[last]], after_cut=stretches.led[first])
        parts.append(part.between(0, None, shift=edges[first]))
    return Alignment.join(parts)
