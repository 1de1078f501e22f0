"""gigatoken, which encodes the common BPE families some twenty times as fast as the library, and only counts here.

The library has the last word. The engine gets only what is in its scope, is compared with the library on a sample of
all that it is given, and is dropped for good if it is absent, refuses, fails or differs.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, pairwise
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

from explorer.arrays import Bools, Ints, code_points, distinct_characters, sums
from explorer.faults import log
from explorer.limits import MB
from explorer.tokenizer.backend.engine_scope import Scope, scope_of
from explorer.tokenizer.backend.library import Backend, Tokens
from explorer.tokenizer.boundaries.chunks import Chunks
from explorer.tokenizer.formats import format1

# On less, the library is done before the engine has loaded.
WORTH_LOADING_BYTES = 1_000_000
_SAMPLES, _SAMPLE_BYTES = 10, 500  # from each call
_CACHE_BYTES = 100 * MB
_TRIED_PIECES = 300
_ASCII = bytes(range(128))
_ODD_TEXTS = [" It's 12345,  isn'T it?\r\n\n\tx ", "a\u0301 ﬁ\u00a0中文，日本語。😀 नमस्ते\x00", "\n", "   ", "▁ ▁▁a"]


class EngineGaveWayError(Exception):
    """The library is to do the work."""


class SecondEngine:
    def __init__(self, backend: Backend, scope: Scope) -> None:
        self._backend, self.scope = backend, scope
        self.has_given_way = False
        self._engine: Any = None
        self._memory_when_loaded = 0

    def load(self) -> None:
        """Again once it has grown, since it never forgets a word."""
        if self._engine is None or psutil.Process().memory_info().rss > self._memory_when_loaded + _CACHE_BYTES:
            self._engine = None
            with suppress(EngineGaveWayError):
                self._engine = self._guarded(_load, format1.write(self.scope.spec))
                trial = Chunks.of(self._first_trial())
                self._compare(trial, *self._unchecked(trial))
            self._memory_when_loaded = psutil.Process().memory_info().rss

    def _first_trial(self) -> list[str]:
        backend, vocab = self._backend, self._backend.spec.vocab
        spread = islice(vocab, 0, None, len(vocab) // _TRIED_PIECES + 1)
        added = islice(backend.added.values(), _TRIED_PIECES)
        pieces = [backend.spec.spelling.bytes_of(piece).decode(errors="ignore") for piece in spread]
        return [*_ODD_TEXTS, *pieces, *(f"{token.content}a {token.content} b" for token in added)]

    def encode(self, chunks: Chunks) -> Tokens:
        """Those of the chunks that are `refused` may get wrong tokens."""
        sample = Chunks.of(_sample(chunks))
        ids, lengths = self._unchecked(Chunks.join([chunks, sample]))  # in one call, since each has a set-up
        own_tokens = lengths[: len(chunks)].sum()
        self._compare(sample, ids[own_tokens:], lengths[len(chunks) :])
        return ids[:own_tokens], lengths[: len(chunks)]

    def _unchecked(self, chunks: Chunks) -> Tokens:
        if (step := self.scope.digits_step) is None:
            return self._guarded(_encode, self._engine, chunks.utf8, chunks.byte_edges)
        edges = _with_digits_apart(chunks, step.individual_digits)
        ids, lengths = self._guarded(_encode, self._engine, chunks.utf8, edges)
        return ids, sums(lengths, edges.searchsorted(chunks.byte_edges))

    def refused(self, chunks: Chunks, tokens: Tokens) -> Bools:
        """Which of the chunks are outside its scope."""
        (ids, lengths), scope = tokens, self.scope
        is_refused = np.zeros(len(chunks), bool)
        if scope.refused_ids:
            places = np.flatnonzero(np.isin(ids, scope.refused_ids))
            is_refused[lengths.cumsum().searchsorted(places, side="right")] = True
        beyond_ascii = chunks.data.translate(None, _ASCII).decode()
        if refused := scope.refused_characters(distinct_characters(code_points(beyond_ascii))):
            is_refused[chunks.owners(np.flatnonzero(np.isin(chunks.points, code_points(refused))))] = True
        return is_refused

    def _compare(self, sample: Chunks, ids: Ints, lengths: Ints) -> None:
        is_served = ~self.refused(sample, (ids, lengths))
        expected = self._backend.encode_batch(list(sample.only(is_served)))
        if not all(map(np.array_equal, expected, (ids[is_served.repeat(lengths)], lengths[is_served]), strict=True)):
            self.has_given_way = True
            raise EngineGaveWayError

    def _guarded[T](self, function: Callable[..., T], *args: object) -> T:
        if not self.has_given_way:
            try:
                return function(*args)
            except BaseException as error:  # a Rust panic is not an Exception
                log.info("The second engine gave way to the library: %r", error)
                self.has_given_way = True
        raise EngineGaveWayError


def second_engine(backend: Backend, text_bytes: int) -> SecondEngine | None:
    """The engine, if it serves this tokenizer, and is loaded already or worth loading for so much text."""
    if text_bytes >= WORTH_LOADING_BYTES and SecondEngine not in backend.results:
        scope = scope_of(backend)
        backend.results[SecondEngine] = scope and SecondEngine(backend, scope)
    if not isinstance(engine := backend.results.get(SecondEngine), SecondEngine) or engine.has_given_way:
        return None
    engine.load()
    return None if engine.has_given_way else engine


def _sample(chunks: Chunks) -> Iterator[str]:
    """Chunks, and parts of long ones, from several places."""
    for start in range(0, len(chunks.data), max(len(chunks.data) // _SAMPLES, _SAMPLE_BYTES)):
        first, last = chunks.byte_edges.searchsorted([start, start + _SAMPLE_BYTES])
        for left, right in pairwise([start, *chunks.byte_edges[first:last].tolist(), start + _SAMPLE_BYTES]):
            yield chunks.data[left:right].decode(errors="ignore")


def _with_digits_apart(chunks: Chunks, individually: bool) -> Ints:
    """The chunks' edges, and those that a Digits step would add for ASCII digits. The engine has no such step."""
    is_digit = (chunks.utf8 >= ord("0")) & (chunks.utf8 <= ord("9"))
    is_edge = np.zeros(len(chunks.data) + 1, bool)
    is_edge[1:-1] = is_digit[:-1] | is_digit[1:] if individually else is_digit[:-1] != is_digit[1:]
    is_edge[chunks.byte_edges] = True
    return np.flatnonzero(is_edge)


def _load(tokenizer_json: bytes) -> Any:
    from gigatoken.gigatoken_rs import load_hf_json

    return load_hf_json(tokenizer_json)


def _encode(engine: Any, utf8: NDArray[np.uint8], edges: Ints) -> Tokens:
    import awkward as ak  # the arrays that gigatoken takes and gives, with no copying

    data = ak.contents.NumpyArray(utf8, parameters={"__array__": "byte"})
    texts = ak.contents.ListOffsetArray(ak.index.Index64(edges), data, parameters={"__array__": "bytestring"})
    rows = engine.encode_batch(ak.Array(texts)).layout
    return rows.content.data, np.diff(rows.offsets.data)
