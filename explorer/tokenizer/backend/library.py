"""A spec loaded into the `tokenizers` library. No object of the library's leaves this package."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache, cached_property, partial, wraps
from itertools import chain
from typing import Any, NamedTuple, cast

import numpy as np
import orjson
import tokenizers
from msgspec import structs

from explorer.arrays import Ints
from explorer.tokenizer.backend.failures import BEFORE_MODEL, LibraryError, attempt, crash, refusal
from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.boundaries.rules import find_cuts
from explorer.tokenizer.components import LARGEST_ID
from explorer.tokenizer.formats import format1
from explorer.tokenizer.pieces import Kind, Piece, is_whole_text
from explorer.tokenizer.spec import BPE, AddedToken, Spec

Tokens = tuple[Ints, Ints]  # the ids of several texts, end to end, and how many each text has


class Encoding(NamedTuple):
    """The library's own answer. Its offsets count characters, and can mislead: see `aligning.py`."""

    ids: Ints
    starts: Ints
    ends: Ints
    pre_tokens: Ints  # the number of each token's pre-token, if that was asked for


class WordToken(NamedTuple):
    id: int
    piece: str
    start: int  # in the word's bytes
    end: int


def build(spec: Spec) -> Any:
    if not isinstance(model := spec.model, BPE) or not model.merges:
        return tokenizers.Tokenizer.from_str(format1.write(spec).decode())
    # The library takes a large BPE from Python's objects in half the time that it needs for its JSON.
    library = build(replace(spec, model=BPE(vocab={}, merges=[]), added_tokens=()))
    library.model = tokenizers.models.BPE(
        **{key: value for key, value in structs.asdict(model).items() if value is not None}
    )
    flags = (structs.asdict(token) for token in spec.added_tokens)
    library.add_tokens([tokenizers.AddedToken(**{key: each[key] for key in each if key != "id"}) for each in flags])
    return library


def once_per_backend[T](compute: Callable[[Backend], T]) -> Callable[[Backend], T]:
    """Keep the function's result for as long as the backend lives."""

    @wraps(compute)
    def cached(backend: Backend) -> T:
        if compute not in backend.results:
            backend.results[compute] = compute(backend)
        return cast(T, backend.results[compute])

    return cached


class Backend:
    """It gives a text's own tokens: no post-processor, padding, truncation or dropout.

    Where the library raises or panics, each method raises a `LibraryError`.
    """

    def __init__(self, spec: Spec, library: Any = None) -> None:
        self.spec = spec
        self.results: dict[object, object] = {}  # see `once_per_backend`
        self._pieces: dict[int, Piece] = {}
        self._library = library or _load(spec)
        # The library ignores the file's ids for added tokens and assigns its own.
        self.added = {
            token_id: AddedToken(token_id, **token.__getstate__())
            for token_id, token in sorted(self._library.get_added_tokens_decoder().items())
        }

    def _call[T](self, stage: str, function: Callable[..., T], *args: object) -> T:
        if isinstance(outcome := attempt(function, *args), BaseException):
            raise crash(self.spec, stage, outcome, self.normalize)
        return outcome

    def id_of(self, piece: str) -> int | None:
        """Of an added token, or else of one of the model's pieces."""
        return cast(int | None, self._library.token_to_id(piece))

    @property
    def added_ids(self) -> dict[str, int]:
        return {token.content: token_id for token_id, token in self.added.items()}

    @property
    def ids_with_roles(self) -> list[int]:
        """Of the added, unknown and control tokens, whose kind their spelling does not show."""
        unknown = [] if self.spec.unknown_id is None else [self.spec.unknown_id]
        return [*self.added, *unknown, *(self.spec.vocab[name] for name in self.spec.origin.controls)]

    def raw_piece(self, token_id: int) -> str | None:
        return self._library.id_to_token(token_id) if 0 <= token_id <= LARGEST_ID else None

    def piece(self, token_id: int) -> Piece | None:
        """What an id stands for, or None if the vocabulary has no such id."""
        if token_id not in self._pieces:
            if (raw := self.raw_piece(token_id)) is None:
                return None
            self._pieces[token_id] = self._describe(token_id, raw)
        return self._pieces[token_id]

    def _describe(self, token_id: int, raw: str) -> Piece:
        added, spelling = self.added.get(token_id), self.spec.spelling
        if token_id == self.spec.unknown_id:
            return Piece(raw, raw.encode(), Kind.UNKNOWN)
        if raw in self.spec.origin.controls:
            return Piece(raw, raw.encode(), Kind.SPECIAL)
        if added and not spelling.is_fallback(raw):
            if added.special:
                return Piece(raw, raw.encode(), Kind.SPECIAL)
            return Piece(raw, spelling.bytes_of(raw) if self.is_in_model(raw) else raw.encode(), Kind.ADDED)
        data = spelling.bytes_of(raw)
        return Piece(raw, data, Kind.BYTE if spelling.is_fallback(raw) or not is_whole_text(data) else Kind.TEXT)

    def pieces(self, token_ids: Iterable[int]) -> dict[int, Piece]:
        return {token_id: piece for token_id in token_ids if (piece := self.piece(token_id))}

    def is_in_model(self, piece: str) -> bool:
        """As `piece in spec.vocab`, without the time that it takes to make that for a large Unigram."""
        return self._library.model.token_to_id(piece) is not None

    def normalize(self, text: str) -> str:
        normalizer = self._library.normalizer
        return self._call("normalizer", normalizer.normalize_str, text) if normalizer else text

    def pre_tokenize(self, text: str, normalize: bool = True) -> list[str]:
        """The text's pre-tokens, as if there were no added tokens."""
        parts = tokenizers.PreTokenizedString(text)
        if normalize and (normalizer := self._library.normalizer):
            self._call(BEFORE_MODEL, parts.normalize, normalizer.normalize)
        if pre_tokenizer := self._library.pre_tokenizer:
            self._call(BEFORE_MODEL, pre_tokenizer.pre_tokenize, parts)
        return [part for part, *_ in parts.get_splits(offset_type="byte")]

    def tokenize_word(self, word: str) -> list[WordToken]:
        """By the model alone."""
        tokens = self._call("model", self._library.model.tokenize, word)
        return [WordToken(token.id, token.value, *token.offsets) for token in tokens]

    def encode(self, text: str) -> list[int]:
        return cast(list[int], self._call("pipeline", self._library.encode, text).ids)

    def encode_batch(self, texts: list[str]) -> Tokens:
        """On all cores. It lets other threads run meanwhile."""
        encodings = self._call("pipeline", self._library.encode_batch_fast, texts)
        ids = np.fromiter(chain.from_iterable(encoding.ids for encoding in encodings), np.int64)
        return ids, np.fromiter(map(len, encodings), np.int64)

    def encode_with_offsets(self, text: str, plain_specials: bool, with_pre_tokens: bool = False) -> Encoding:
        """With `plain_specials`, a special token in the text is just text."""
        with self._specials_as_text() if plain_specials else nullcontext():
            [encoding] = self._call(BEFORE_MODEL, self._library.encode_batch, [text])  # which lets other threads run
        ids, pre_tokens = np.array(encoding.ids, np.int64), encoding.word_ids if with_pre_tokens else []
        offsets = np.fromiter(chain.from_iterable(encoding.offsets), np.int64, 2 * len(ids))
        return Encoding(ids, offsets[0::2].copy(), offsets[1::2].copy(), np.array(pre_tokens, np.int64))

    @contextmanager
    def _specials_as_text(self) -> Iterator[None]:
        """The library refuses to change a setting while another thread encodes, so it is changed only at need."""
        self._library.encode_special_tokens = True
        try:
            yield
        finally:
            self._library.encode_special_tokens = False

    def decode(self, ids: list[int]) -> str:
        """Special tokens are kept."""
        return cast(str, self._call("decoder", partial(self._library.decode, skip_special_tokens=False), ids))

    def decode_batch(self, sequences: list[list[int]]) -> list[str]:
        decode = partial(self._library.decode_batch, skip_special_tokens=False)
        return cast(list[str], self._call("decoder", decode, sequences))

    def decode_pieces(self, pieces: list[str]) -> str:
        decoder = self._library.decoder
        return self._call("decoder", decoder.decode, pieces) if decoder else " ".join(pieces)

    @cached_property
    def scores(self) -> list[float]:
        """A Unigram's, by id. The library's JSON parser can differ from ours in the last bit, which decides ties."""
        return [score for _, score in orjson.loads(self._library.model.__getstate__())["vocab"]]

    @cached_property
    def cuts(self) -> Cuts:
        alone = cache(lambda step: Backend(Spec(normalizers=(step,))))
        try:
            return find_cuts(self.spec, lambda step, text: alone(step).normalize(text))
        except LibraryError:  # a tokenizer whose normalizer crashes must still load, for its health check
            return Cuts()

    def with_added_token(self, content: str) -> Backend | None:
        """A twin that shares this model, and so costs no time or memory. None if any other token could change."""
        if self.id_of(content) is not None or any(content in token.content for token in self.added.values()):
            return None
        ours = self._library
        library: Any = tokenizers.Tokenizer(ours.model)
        library.normalizer, library.pre_tokenizer = ours.normalizer, ours.pre_tokenizer
        library.add_tokens([token for _, token in sorted(ours.get_added_tokens_decoder().items())])
        library.add_tokens([tokenizers.AddedToken(content, normalized=False)])
        new = AddedToken(library.token_to_id(content), content, False, False, False, False, special=False)
        twin = Backend(replace(self.spec, added_tokens=(*self.spec.added_tokens, new)), library)
        twin.cuts = self.cuts.not_after(content[-1])  # the pipeline starts afresh there
        # Where the file's ids have gaps, the new token can get one that is taken.
        return twin if twin.added == self.added | {new.id: new} and self.raw_piece(new.id) is None else None


def _load(spec: Spec) -> Any:
    if isinstance(model := spec.model, BPE):
        # Without its missing unknown token, BPE drops the characters on which it would have raised.
        unknown = None if spec.unknown_id is None else model.unk_token
        spec = replace(spec, model=structs.replace(model, dropout=None, unk_token=unknown))
    if isinstance(library := attempt(build, spec), BaseException):
        raise refusal(spec, str(library), build)
    library.post_processor = None
    library.no_padding()
    library.no_truncation()
    return library
