"""A file loaded into the library. An Engine lives in a worker process; `Tokenizer.run` reaches it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import orjson
import tokenizers

from explorer.errors import ExplorerError
from explorer.tokenizer.components import components
from explorer.tokenizer.damage import explain_refusal
from explorer.tokenizer.document import Config, Document
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES, Kind, Piece, Spelling, is_whole_text

EMPTY_CONFIG: Config = {
    "version": "1.0",
    "added_tokens": [],
    **dict.fromkeys(["truncation", "padding", "normalizer", "pre_tokenizer", "post_processor", "decoder"]),
    "model": {"type": "BPE", "vocab": {}, "merges": []},
}

# For an engine that only needs the stages before the model.
NO_MODEL: Config = {"type": "WordLevel", "vocab": {}, "unk_token": ""}


def build(config: Config) -> Any:
    """The library's tokenizer for a config. Keys left out are absent stages, so one component can be tried alone."""
    return tokenizers.Tokenizer.from_str(orjson.dumps(EMPTY_CONFIG | config).decode())


def is_library_failure(error: BaseException) -> bool:
    """The library raises bare `Exception`, or a `PanicException` that cannot be imported."""
    return type(error) is Exception or type(error).__name__ == "PanicException"


@contextmanager
def library_failure_as(describe: Callable[[str], str]) -> Iterator[None]:
    """Turn the library's errors and panics into an ExplorerError, worded from the library's message."""
    try:
        yield
    except BaseException as error:
        if is_library_failure(error):
            raise ExplorerError(describe(str(error)[:300])) from None
        raise


class Engine:
    """The library's tokenizer for one file, with the file's contents beside it.

    `library` gives the text's own tokens: no template, padding, truncation or dropout.
    """

    def __init__(self, document: Document) -> None:
        self.document = document
        self.config = document.config
        self.model: Config = self.config["model"]
        self.spelling = Spelling.of(self.config)
        self._pieces: dict[int, Piece] = {}
        self._derived: dict[Callable[..., Any], Any] = {}
        with library_failure_as(lambda message: explain_refusal(self.config, message)):
            self.library = build(self.config | {"model": self._plain_model()})
        self.library.post_processor = None
        self.library.no_padding()
        self.library.no_truncation()
        # The library ignores the file's ids for added tokens and assigns its own.
        self.added: dict[int, Any] = self.library.get_added_tokens_decoder()

    def _plain_model(self) -> Config:
        if self.model["type"] != "BPE":
            return self.model
        # Without its missing unknown token, BPE drops the characters on which it would have raised.
        return self.model | {"dropout": None} | ({"unk_token": None} if self.unknown_id is None else {})

    def changed(self, **stages: Any) -> Engine:
        """Another engine, with these top-level keys replaced."""
        return Engine(replace(self.document, config=self.config | stages))

    def derived[T](self, compute: Callable[[Engine], T]) -> T:
        """`compute(self)`, worked out once for as long as this engine lives."""
        if compute not in self._derived:
            self._derived[compute] = compute(self)
        result: T = self._derived[compute]
        return result

    @cached_property
    def vocab(self) -> dict[str, int]:
        """The model's pieces and their ids, without added tokens. Of Unigram's duplicates, the last is used."""
        vocab = self.model["vocab"]
        return vocab if isinstance(vocab, dict) else {piece: index for index, (piece, _) in enumerate(vocab)}

    @cached_property
    def unknown_id(self) -> int | None:
        """The id given to text that has no piece, or None if there is no usable one."""
        unknown: int | None = (
            self.model["unk_id"] if self.model["type"] == "Unigram" else self.vocab.get(self.model["unk_token"])
        )
        return unknown

    @cached_property
    def failure(self) -> str | None:
        """Why the real tokenizer raises on text that has no piece. None if it never does."""
        if self.unknown_id is not None:
            return None
        if self.model["type"] == "Unigram":
            return "it has no unknown token"
        named = self.model["unk_token"]
        return None if named is None else f"its unknown token {named} is not in the vocabulary"

    @cached_property
    def has_all_byte_fallbacks(self) -> bool:
        return self.spelling.byte_fallback and all(piece in self.vocab for piece in FALLBACK_PIECES)

    @cached_property
    def missing_bytes(self) -> frozenset[int]:
        """For a byte-level model, the bytes that have no piece of their own."""
        return frozenset(byte for byte, char in enumerate(BYTE_ALPHABET) if char not in self.vocab)

    def piece(self, token_id: int) -> Piece | None:
        """The entry for an id, or None if the vocabulary has no such id."""
        if token_id not in self._pieces:
            raw = self.library.id_to_token(token_id) if 0 <= token_id < 2**32 else None
            if raw is None:
                return None
            self._pieces[token_id] = self._describe(token_id, raw)
        return self._pieces[token_id]

    def _describe(self, token_id: int, raw: str) -> Piece:
        added = self.added.get(token_id)
        if token_id == self.unknown_id:
            return Piece(raw, raw.encode(), Kind.UNKNOWN)
        if added and not self.spelling.is_fallback(raw):
            if added.special:
                return Piece(raw, raw.encode(), Kind.SPECIAL)
            in_model = self.library.model.token_to_id(raw) is not None
            return Piece(raw, self.spelling.bytes_of(raw) if in_model else raw.encode(), Kind.ADDED)
        data = self.spelling.bytes_of(raw)
        return Piece(raw, data, Kind.BYTE if self.spelling.is_fallback(raw) or not is_whole_text(data) else Kind.TEXT)

    def normalize(self, text: str) -> str:
        if self.library.normalizer is None:
            return text
        with library_failure_as(lambda message: self.describe_crash("normalizer", message)):
            normalized: str = self.library.normalizer.normalize_str(text)
        return normalized

    def decode(self, ids: list[int]) -> str:
        """The library's decoding, special tokens kept."""
        with library_failure_as(lambda message: self.describe_crash("decoder", message)):
            decoded: str = self.library.decode(ids, skip_special_tokens=False)
        return decoded

    def describe_crash(self, stage: str, message: str) -> str:
        """Words for a panic in the library. `stage` is where it happened, as far as the caller knows."""
        normalizers = components(self.config, "normalizer")
        normalized_tokens = [token.content for token in self.added.values() if token.normalized]
        if "retry-limit" in message:
            cause = "a regex in its pipeline backtracks without end. Rewrite the regex without nested repeats"
        elif stage == "decoder":
            names = ", ".join(step["type"] for step in components(self.config, "decoder"))
            cause = f"its decoder ({names}) cannot handle these tokens. Check the decoder's settings"
        elif "index out of bounds" in message and any(step["type"] == "Precompiled" for step in normalizers):
            cause = "the character table of its Precompiled normalizer is damaged. Get a fresh copy of the file"
        elif stage != "normalizer" and not all(map(self.normalize, normalized_tokens)):
            cause = "its normalizer erases one of its added tokens. Set `normalized` to false for that token"
        elif any(step["type"] == "Replace" for step in normalizers):
            cause = "a Replace normalizer inserts text where it matched nothing. Use Prepend, or match a character"
        else:
            cause = f"its {stage} fails ({message.splitlines()[0][:100]}). Check that part of the file"
        return f"The tokenizers library crashes on this text: {cause}."
