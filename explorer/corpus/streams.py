"""A file's bytes, unpacked, and its text."""

import bz2
import gzip
import io
import json
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from explorer import limits
from explorer.corpus.errors import BINARY, NoTextError
from explorer.errors import ExplorerError

READ_CHARS = 2**20
SAMPLE_CHARS = 200_000
_HEAD_BYTES = 2**18
_CHECKED_CHARS = 4096
_CONTROL = re.compile("[\x00-\x07\x0e-\x1a\x1c-\x1f]")


def _open_zstd(stream: IO[bytes]) -> Any:
    import pyarrow as pa  # slow to import, and most files do without it

    return pa.CompressedInputStream(stream, "zstd")


_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,
}
_NOT_TEXT = {
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "It is a workbook, Word or ZIP file. Save it as CSV or plain text, or unpack it.",
    rb"(?s).{257}ustar[\x00 ]": "It is a tar archive. Unpack it, and give the folder.",
    rb"%PDF-|\{\\rtf": "It is a PDF or RTF document. Save it as plain text.",
}


class Opened(NamedTuple):
    stream: io.BufferedReader
    head: bytes  # the beginning of the stream, which has yet to be read from it
    position: Callable[[], int]  # in the file as it is stored; 0 for a pipe


@contextmanager
def opened(content: Path | bytes) -> Iterator[Opened]:
    """Compression is known by the content, since names are often wrong."""
    try:
        with ExitStack() as stack:
            raw: Any = content.open("rb", buffering=0) if isinstance(content, Path) else io.BytesIO(content)
            stream = stored = stack.enter_context(io.BufferedReader(raw, _HEAD_BYTES))
            for signature, unpack in _UNPACKERS.items():
                if stream is stored and re.match(signature, stored.peek()):
                    stream = stack.enter_context(io.BufferedReader(unpack(stored), _HEAD_BYTES))
            yield Opened(stream, stream.peek(), stored.tell if stored.seekable() else int)
    except UnicodeDecodeError as error:
        before = error.object[max(error.start - 30, 0) : error.start].decode(error.encoding, "ignore")
        raise NoTextError(
            f"It is not valid {error.encoding.upper()}: byte 0x{error.object[error.start]:02X} follows {before!r}.",
            'Save it as UTF-8 (in Excel, as "CSV UTF-8").',
            reason="not UTF-8",
        ) from None
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        if reason := getattr(error, "strerror", None):
            raise NoTextError(f"It cannot be read: {reason}.", reason="unreadable") from None
        raise ExplorerError(f"It cannot be unpacked ({error}).", "Download or compress it again.") from None


def head_text(head: bytes) -> str:
    """The beginning as text, for telling formats apart. It refuses what is not text."""
    for signature, advice in _NOT_TEXT.items():
        if re.match(signature, head):
            raise NoTextError(advice, reason=BINARY)
    encoding = json.detect_encoding(head)
    text = head.decode(encoding, "replace")
    start = text[:_CHECKED_CHARS]
    # Without a byte-order mark, only the zeros in ASCII characters show that a text is UTF-16.
    is_a_guess = encoding.endswith(("-le", "-be")) and 2 * len(start.encode("ascii", "ignore")) <= len(start)
    if is_a_guess or len(_CONTROL.findall(start)) > 1 + len(start) / 50:
        raise NoTextError(
            "It is binary, or UTF-16 with no byte-order mark.", "If it is text, save it as UTF-8.", reason=BINARY
        )
    return text


def as_text(file: Opened, keep_line_ends: bool) -> IO[str]:
    return io.TextIOWrapper(file.stream, json.detect_encoding(file.head), newline="" if keep_line_ends else None)


def lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.CORPUS_RECORD_CHARS + 1):
        if len(line) > limits.CORPUS_RECORD_CHARS:
            raise record_too_long()
        yield line


def record_too_long() -> ExplorerError:
    remedy = "Save it as JSON Lines, or as plain text."
    return limits.over_limit("One record", limits.CORPUS_RECORD_CHARS, "characters", remedy)


def first_lines(remaining: Iterator[str]) -> list[str]:
    """Take enough lines to see how a table is laid out."""
    taken, size = [], 0
    while size < SAMPLE_CHARS and (line := next(remaining, None)) is not None:
        taken.append(line)
        size += len(line) if line.strip() else 1
    return taken
