"""What each of many texts is made of: letters, digits, spaces, and in which script. No loop runs per character."""

from collections.abc import Iterable
from enum import IntFlag
from typing import NamedTuple

import numpy as np
import regex
from fontTools import unicodedata as scripts_table
from numpy.typing import NDArray

from explorer.arrays import Ints
from explorer.tokenizer.pieces import unescaped

COMMON, MIXED, JAPANESE = "Common", "Mixed", "Japanese"
_JAPANESE_SCRIPTS = ("Han", "Hiragana", "Katakana")
_NO_SCRIPT = 255
# Accents and vowel signs are parts of letters. The selector that makes ❤ an emoji is not.
_LETTER = regex.compile(r"(?V1)[\p{L}\p{Mn}\p{Mc}--[\ufe00-\ufe0f]]")
_DIGIT = regex.compile(r"\p{N}")


class Has(IntFlag):
    LETTER = 1
    DIGIT = 2
    SYMBOL = 4
    SPACE = 8
    STRAY_BYTE = 16


class Makeup(NamedTuple):
    """Arrays with one entry a text."""

    char_counts: Ints
    byte_counts: Ints
    contents: NDArray[np.uint8]  # `Has` flags
    starts_with_space: NDArray[np.bool_]
    scripts: Ints  # positions in `script_names`
    script_names: list[str]

    def has(self, flags: Has) -> NDArray[np.bool_]:
        return (self.contents & int(flags)).astype(bool)


def makeup(texts: list[str]) -> Makeup:
    """`texts` are `escaped`, so that each stray byte is one character."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    # A space after each text gives even an empty one something to reduce, and belongs to no script.
    points = np.frombuffer(" ".join([*texts, ""]).encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.intp)
    starts = np.cumsum(lengths + 1) - lengths - 1

    # Each distinct character is looked up once.
    used = np.flatnonzero(np.bincount(points))
    chars = list(map(chr, used.tolist()))
    used_scripts = list(map(script_name, chars))
    names = list(dict.fromkeys([COMMON, *_JAPANESE_SCRIPTS, JAPANESE, MIXED, *used_scripts]))

    def spread(values: Iterable[int]) -> NDArray[np.uint8]:
        by_point = np.zeros(0x110000, np.uint8)
        by_point[used] = list(values)
        return by_point[points]

    flags = spread(map(_class_of, chars))
    scripts = spread(map(names.index, used_scripts))
    highest = np.maximum.reduceat(scripts, starts).astype(np.int64)
    lowest = np.minimum.reduceat(np.where(scripts == 0, _NO_SCRIPT, scripts), starts)
    several = np.where(highest <= len(_JAPANESE_SCRIPTS), names.index(JAPANESE), names.index(MIXED))
    return Makeup(
        lengths,
        np.add.reduceat(spread(map(len, map(unescaped, chars))), starts, dtype=np.int64) - 1,
        np.bitwise_or.reduceat(flags, starts),
        (points[starts] == ord(" ")) & (lengths > 0),
        np.where(lowest < highest, several, highest),
        names,
    )


def script_name(char: str) -> str:
    """Unicode's script. Digits, punctuation, emoji and accents belong to every script, and so say nothing."""
    script: str = scripts_table.script_name(scripts_table.script(char))
    return COMMON if script in ("Inherited", "Unknown") else script


def _class_of(char: str) -> Has:
    if "\ud800" <= char <= "\udfff":
        return Has.STRAY_BYTE
    if char.isspace():
        return Has.SPACE
    if _LETTER.match(char):
        return Has.LETTER
    return Has.DIGIT if _DIGIT.match(char) else Has.SYMBOL
