"""What bytes a piece stands for. `Ġthe`, `▁the` and ` the` are three spellings of the same four bytes."""

import codecs
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.tokenizer.components import Component, Metaspace, Replace


def _byte_alphabet() -> str:
    """Byte-level tokenizers write printable bytes as themselves, and move the other 68 up to U+0100."""
    printable = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    stand_ins = iter(range(0x100, 0x200))
    return "".join(chr(byte if byte in printable else next(stand_ins)) for byte in range(256))


BYTE_ALPHABET = _byte_alphabet()
FALLBACK_PIECES = tuple(f"<0x{byte:02X}>" for byte in range(256))
NEVER_IN_UTF8 = frozenset([0xC0, 0xC1, *range(0xF5, 0x100)])

_BYTE_OF_CHARACTER = codecs.charmap_build(BYTE_ALPHABET)
_FALLBACK_BYTES = {piece: bytes([byte]) for byte, piece in enumerate(FALLBACK_PIECES)}


class Kind(IntEnum):
    """The part a token plays in one text."""

    TEXT = 0
    BYTE = 1  # a <0xNN> token, or bytes that are not whole characters
    UNKNOWN = 2
    ADDED = 3
    SPECIAL = 4  # typed in the text
    TEMPLATE = 5  # put in by the post-processor
    PADDING = 6

    @property
    def label(self) -> str:
        return self.name.lower()


class Piece(NamedTuple):
    """One entry of a vocabulary: as the file spells it, and the bytes that this means."""

    raw: str
    data: bytes
    kind: Kind

    @property
    def text(self) -> str:
        return readable(self.data)


def readable(data: bytes) -> str:
    r"""Bytes as text, with `\xNN` for each byte that is not part of a whole character."""
    return data.decode("utf-8", "backslashreplace")


def escaped(data: bytes) -> str:
    """Bytes as text to work on, not to show: each stray byte is one lone surrogate, which `unescaped` undoes."""
    return data.decode("utf-8", "surrogateescape")


def unescaped(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        cause = f"The text holds a lone surrogate (U+{ord(text[error.start]):04X}), which no tokenizer accepts."
        raise ExplorerError(cause, "It was probably read with the wrong encoding.") from None


def is_whole_text(data: bytes) -> bool:
    return data.decode("utf-8", "ignore").encode() == data


@dataclass(frozen=True)
class Spelling:
    """The conventions by which one tokenizer writes its pieces."""

    byte_level: bool = False
    byte_fallback: bool = False
    space_mark: str = ""  # what stands for a space, usually "▁"; empty if nothing does
    prefix: str = ""  # marks a piece that continues a word, usually "##"
    suffix: str = ""  # marks a piece that ends a word, usually "</w>"

    def is_fallback(self, piece: str) -> bool:
        return self.byte_fallback and piece in _FALLBACK_BYTES

    def continues_word(self, piece: str) -> bool:
        """Whether the piece carries the prefix. A bare `##` is just two hashes."""
        return bool(self.prefix) and piece.startswith(self.prefix) and piece != self.prefix

    def ends_word(self, piece: str) -> bool:
        return bool(self.suffix) and piece.endswith(self.suffix) and piece != self.suffix

    def bytes_of(self, piece: str) -> bytes:
        """The bytes of a model's piece. Prefix and suffix stand for no bytes. Added tokens are simply their text."""
        if self.is_fallback(piece):
            return _FALLBACK_BYTES[piece]
        if self.continues_word(piece):
            piece = piece.removeprefix(self.prefix)
        if self.ends_word(piece):
            piece = piece.removesuffix(self.suffix)
        data = _from_alphabet(piece) if self.byte_level else piece.encode()
        return data.replace(self.space_mark.encode(), b" ") if self.space_mark else data

    def escaped_texts(self, pieces: list[str]) -> list[str]:
        """`escaped(bytes_of(piece))` for each piece. It is quick where only spaces are spelled differently."""
        if self.byte_level or self.byte_fallback or self.prefix or self.suffix:
            return list(map(escaped, self.bytes_of_each(pieces)))
        mark = self.space_mark or " "
        return [piece.replace(mark, " ") for piece in pieces]

    def bytes_of_each(self, pieces: Iterable[str]) -> list[bytes]:
        """Three times as quick as `bytes_of`, for the usual byte-level tokenizer."""
        return list(map(_from_alphabet if self == Spelling(byte_level=True) else self.bytes_of, pieces))


def space_mark_of(step: Component) -> str:
    mark = ""
    if isinstance(step, Metaspace):
        mark = step.replacement
    elif isinstance(step, Replace) and step.pattern.text in (" ", " +", r"\s", r"\s+"):
        mark = step.content
    return mark if len(mark) == 1 and not mark.isspace() else ""


def in_byte_alphabet(data: bytes) -> str:
    """As a byte-level tokenizer spells it."""
    return codecs.charmap_decode(data, "strict", BYTE_ALPHABET)[0]


def _from_alphabet(piece: str) -> bytes:
    try:
        return codecs.charmap_encode(piece, "strict", _BYTE_OF_CHARACTER)[0]
    except UnicodeEncodeError:  # written in plain text, so no byte-level input can match it
        return piece.encode()
