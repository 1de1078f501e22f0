"""The pre-tokens that reach the model, with the place in the user's text of each of their characters."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.arrays import Bools, Ints
from explorer.tokenizer.backend.library import Backend, Encoding, once_per_backend
from explorer.tokenizer.components import Precompiled
from explorer.tokenizer.pieces import FALLBACK_PIECES
from explorer.tokenizer.spec import BPE, Spec


class PreToken(NamedTuple):
    """What the model tokenizes by itself, roughly a word; or an added token, which skips the model."""

    text: str  # after the normalizer and pre-tokenizer, so in the spelling of pieces
    starts: list[int]  # one a character of `text`; an added token has just one
    ends: list[int]
    added_id: int | None = None


def pre_tokens(backend: Backend, text: str, plain_specials: bool = False) -> Iterator[PreToken]:
    """Run the real pipeline into a model that gives one token a byte, and so drops and shifts nothing."""
    probe, added_ids = _probe(backend)
    encoding = probe.encode_with_offsets(text, plain_specials, with_pre_tokens=True)
    if not len(ids := encoding.ids):
        return
    starts, ends = corrected_offsets(backend, text, encoding, ids >= 256)
    first_bytes = np.flatnonzero((ids >= 256) | (ids & 0xC0 != 0x80))
    characters = np.where(ids < 256, ids, 0).astype(np.uint8).tobytes().decode()
    edges = [0, *(np.flatnonzero(np.diff(encoding.pre_tokens[first_bytes])) + 1).tolist(), len(characters)]
    first_ids, char_starts, char_ends = (column[first_bytes].tolist() for column in (ids, starts, ends))
    for left, right in pairwise(edges):
        added_id = added_ids.get(first_ids[left])
        # An added token spelled like a byte token shares that byte's id here, but not its length.
        if first_ids[left] < 256 and char_ends[left] - char_starts[left] < len(FALLBACK_PIECES[0]):
            added_id = None
        spelled = characters[left:right] if added_id is None else backend.raw_piece(added_id) or ""
        yield PreToken(spelled, char_starts[left:right], char_ends[left:right], added_id)


@once_per_backend
def _probe(backend: Backend) -> tuple[Backend, dict[int, int | None]]:
    """And the real id of each of its added tokens."""
    model = BPE(vocab={piece: byte for byte, piece in enumerate(FALLBACK_PIECES)}, merges=[], byte_fallback=True)
    spec = backend.spec
    probe = Backend(Spec(spec.added_tokens, spec.normalizers, spec.pre_tokenizers, model))
    return probe, {probe_id: backend.id_of(token.content) for probe_id, token in probe.added.items()}


def corrected_offsets(backend: Backend, text: str, encoding: Encoding, is_added: Bools) -> tuple[Ints, Ints]:
    """When a Precompiled normalizer erases the first characters of a section, it reports all of it too early."""
    starts, ends = encoding.starts, encoding.ends
    if charsmap := _charsmap(backend):
        added = np.flatnonzero(is_added).tolist()
        for before, after in zip([-1, *added], [*added, len(starts)], strict=True):
            position = section_start = int(ends[before]) if before >= 0 else 0
            while position < len(text) and not charsmap.normalize(text[position]):
                position += 1
            for column in (starts, ends):
                column[before + 1 : after] += position - section_start
    return starts, np.minimum(ends, len(text))


def offsets_may_drift(backend: Backend, text: str) -> bool:
    """If an earlier step has changed the text's length, as in XLNet, that correction holds only nearby."""
    charsmap = _charsmap(backend)
    if charsmap is None or isinstance(backend.spec.normalizers[0], Precompiled):
        return False
    return not all(map(charsmap.normalize, set(text)))


@once_per_backend
def _charsmap(backend: Backend) -> Backend | None:
    steps = [step for step in backend.spec.normalizers if isinstance(step, Precompiled)]
    return Backend(Spec(normalizers=(steps[0],))) if steps else None
