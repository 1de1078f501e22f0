"""The words that reach the model, with the place in the user's text of each of their characters."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import PreTokenizedString

from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.components import components
from explorer.tokenizer.engine import Engine, build, library_failure_as
from explorer.tokenizer.pieces import FALLBACK_PIECES


class Word(NamedTuple):
    """A stretch that the model tokenizes by itself, or an added token, which skips the model."""

    text: str  # after the normalizer and pre-tokenizer, so in the spelling of pieces
    starts: list[int]  # one a character of `text`; an added token has just one
    ends: list[int]
    added_id: int | None = None


def words(engine: Engine, text: str, plain_specials: bool = False) -> Iterator[Word]:
    """Run the real pipeline into a model that gives one token a byte, and so drops and shifts nothing."""
    probe, added_ids = engine.derived(_probe)
    probe.encode_special_tokens = plain_specials
    with library_failure_as(lambda message: engine.describe_crash("normalizer or pre-tokenizer", message)):
        encoding = probe.encode(text)
    ids = np.array(encoding.ids, np.int64)
    if not len(ids):
        return
    starts, ends = offsets_of(engine, text, encoding, ids >= 256)
    word_ids = np.array(encoding.word_ids, np.int64)

    first_bytes = np.flatnonzero((ids >= 256) | (ids & 0xC0 != 0x80))
    characters = np.where(ids < 256, ids, 0).astype(np.uint8).tobytes().decode()
    edges = [0, *(np.flatnonzero(np.diff(word_ids[first_bytes])) + 1).tolist(), len(characters)]
    first_ids, char_starts, char_ends = (column[first_bytes].tolist() for column in (ids, starts, ends))
    for left, right in pairwise(edges):
        added_id = added_ids.get(first_ids[left])
        # An added token spelled like a byte token shares that byte's id here, but not its length.
        if first_ids[left] < 256 and char_ends[left] - char_starts[left] < len(FALLBACK_PIECES[0]):
            added_id = None
        spelled = characters[left:right] if added_id is None else engine.library.id_to_token(added_id)
        yield Word(spelled, char_starts[left:right], char_ends[left:right], added_id)


def pre_tokens(engine: Engine, text: str) -> list[str]:
    """The words alone, as if there were no added tokens. It is much quicker than `words`."""
    parts = PreTokenizedString(text)
    with library_failure_as(lambda message: engine.describe_crash("normalizer or pre-tokenizer", message)):
        if normalizer := engine.library.normalizer:
            parts.normalize(normalizer.normalize)
        if pre_tokenizer := engine.library.pre_tokenizer:
            pre_tokenizer.pre_tokenize(parts)
    return [word for word, *_ in parts.get_splits(offset_type="byte")]


def _probe(engine: Engine) -> tuple[Any, dict[int, int]]:
    vocab = {piece: byte for byte, piece in enumerate(FALLBACK_PIECES)}
    stages = {key: engine.config[key] for key in ("added_tokens", "normalizer", "pre_tokenizer")}
    probe = build(stages | {"model": {"type": "BPE", "vocab": vocab, "merges": [], "byte_fallback": True}})
    added = probe.get_added_tokens_decoder()
    return probe, {probe_id: engine.library.token_to_id(token.content) for probe_id, token in added.items()}


def offsets_of(engine: Engine, text: str, encoding: Any, is_added: NDArray[np.bool_]) -> tuple[Ints, Ints]:
    """An encoding's offsets, corrected for a slip in the Precompiled normalizer.

    When it erases the first characters of a section, it reports the whole section that much too early.
    """
    flat = np.fromiter(chain.from_iterable(encoding.offsets), np.int64, 2 * len(is_added))
    starts, ends = flat[0::2].copy(), flat[1::2].copy()
    if charsmap := engine.derived(_charsmap):
        added = np.flatnonzero(is_added).tolist()
        for before, after in zip([-1, *added], [*added, len(starts)], strict=True):
            position = section_start = int(ends[before]) if before >= 0 else 0
            while position < len(text) and not charsmap.normalize_str(text[position]):
                position += 1
            for column in (starts, ends):
                column[before + 1 : after] += position - section_start
    return starts, np.minimum(ends, len(text))


def _charsmap(engine: Engine) -> Any:
    steps = [step for step in components(engine.config, "normalizer") if step["type"] == "Precompiled"]
    return build({"normalizer": steps[0]}).normalizer if steps else None
