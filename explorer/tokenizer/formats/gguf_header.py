"""The metadata at the start of a GGUF file. The `gguf` package takes seconds over it, and needs the whole file."""

import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.formats.validation import damaged

MAGIC = b"GGUF"
_NUMBERS = {0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?", 10: "Q", 11: "q", 12: "d"}
_STRING, _ARRAY = 8, 9


def header_of(blocks: Iterator[bytes]) -> bytes:
    """The file, up to where its tensors are listed. It takes no more blocks than it needs."""
    reader = _Skimmer(bytearray(), blocks)
    reader.metadata()
    return bytes(reader.data[: reader.position])


def metadata_in(header: bytes) -> dict[str, Any]:
    return _Reader(header, iter([])).metadata()


class _Reader:
    def __init__(self, data: bytes | bytearray, further_blocks: Iterator[bytes]) -> None:
        self._blocks, self._byte_order = further_blocks, "<"
        self.data, self.position = data, len(MAGIC)

    def metadata(self) -> dict[str, Any]:
        version = self._number("I")
        if version in (2 << 24, 3 << 24):
            self._byte_order = ">"
        elif version not in (2, 3):
            cause = f"This GGUF file has the version {version:,}, and only 2 and 3 can be read."
            raise ExplorerError(cause, "Choose the tokenizer.json of the model that it was made from.")
        _, count = self._numbers("Q", 2)
        return {self._strings(1)[0]: self._value(self._number("I")) for _ in range(count)}

    def _fill(self, end: int) -> None:
        if end > limits.FILE_BYTES:
            raise limits.over_limit("The header of this GGUF file", limits.FILE_BYTES, "bytes", "Is the file damaged?")
        while len(self.data) < end:
            if (block := next(self._blocks, None)) is None:
                cause = f"This GGUF file is cut off: it ends in its header, after {len(self.data):,} bytes."
                raise ExplorerError(cause, "Download it again.")
            self.data += block

    def _numbers(self, code: str, count: int) -> tuple[Any, ...]:
        start, self.position = self.position, self.position + count * struct.calcsize(f"<{code}")
        self._fill(self.position)
        return struct.unpack_from(f"{self._byte_order}{count}{code}", self.data, start)

    def _number(self, code: str) -> Any:
        return self._numbers(code, 1)[0]

    def _string_ends(self, count: int) -> list[int]:
        """Where the first starts, and where each ends. A vocabulary has half a million, so the loop does little."""
        self._fill(self.position + 8 * count)
        data, end, ends = self.data, self.position, [self.position]
        length_at = struct.Struct(f"{self._byte_order}Q").unpack_from
        for _ in range(count):
            if end + 8 > len(data):
                self._fill(end + 8)
            end += 8 + length_at(data, end)[0]
            ends.append(end)
        self._fill(end)
        self.position = end
        return ends

    def _strings(self, count: int) -> list[str]:
        ends, data = self._string_ends(count), self.data
        return [data[start + 8 : end].decode("utf-8", "backslashreplace") for start, end in pairwise(ends)]

    def _value(self, kind: int) -> Any:
        if kind == _ARRAY:
            return self._values(self._number("I"), self._number("Q"))
        return self._values(kind, 1)[0]

    def _values(self, kind: int, count: int) -> list[Any]:
        if kind == _STRING:
            return self._strings(count)
        if kind not in _NUMBERS:  # llama.cpp refuses arrays of arrays too
            raise damaged(f"its GGUF header has a value of the type {kind:,}, at byte {self.position:,}")
        return list(self._numbers(_NUMBERS[kind], count))


class _Skimmer(_Reader):
    """It only finds where the metadata ends, and so decodes no text."""

    def _strings(self, count: int) -> list[str]:
        self._string_ends(count)
        return [""]
