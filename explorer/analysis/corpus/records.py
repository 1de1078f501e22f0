"""Documents from one column of a JSON Lines or Parquet file. A missing value is an empty document."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import IO, Any

import orjson

from explorer import limits
from explorer.analysis.corpus.columns import choose, likeliest_first
from explorer.errors import ExplorerError

SAMPLE_CHARS = 200_000
_PARQUET_ROWS = 256


def lines(text: IO[str]) -> Iterator[str]:
    while line := text.readline(limits.CORPUS_RECORD_CHARS + 1):
        if len(line) > limits.CORPUS_RECORD_CHARS:
            raise ExplorerError(
                f"One record is over {limits.CORPUS_RECORD_CHARS:,} characters. Split it, or save it as plain text."
            )
        yield line


def sample(remaining: Iterator[str]) -> list[str]:
    """Take the first lines, enough to see what the columns are."""
    taken, size = [], 0
    while size < SAMPLE_CHARS and (line := next(remaining, None)) is not None:
        taken.append(line)
        size += len(line) if line.strip() else 1
    return taken


def _record(number: int, line: str) -> dict[str, Any]:
    if number == 1 and line.lstrip().startswith("["):
        raise ExplorerError("It is a JSON array. Save it as JSON Lines, with one object on each line.")
    try:
        record = orjson.loads(line) if line.strip() else {}
    except orjson.JSONDecodeError as error:
        raise ExplorerError(
            f"Line {number:,} is not valid JSON ({error.msg}, at character {error.pos + 1:,}). "
            "JSON Lines has one whole object on each line."
        ) from None
    if not isinstance(record, dict | str):
        raise ExplorerError(f'Line {number:,} is not an object. JSON Lines has one on each line: {{"text": "…"}}.')
    return {"text": record} if isinstance(record, str) else record


def _json_columns(head: list[str]) -> list[str]:
    return likeliest_first(_record(number, line).items() for number, line in enumerate(head, 1))


def json_columns(text: IO[str]) -> list[str]:
    return _json_columns(sample(lines(text)))


def json_documents(text: IO[str], wanted: str | None) -> Iterator[str]:
    remaining = lines(text)
    head = sample(remaining)
    if not "".join(head).strip():
        return
    column = choose(_json_columns(head), wanted)
    for number, line in enumerate(chain(head, remaining), 1):
        value = _record(number, line).get(column)
        if not isinstance(value, str | None):
            raise ExplorerError(f"On line {number:,}, {column!r} is not text. Make it a string, or remove the line.")
        yield value or ""


@contextmanager
def _parquet(stream: IO[bytes]) -> Iterator[Any]:
    import pyarrow as pa  # slow to import, and other formats do without it
    import pyarrow.parquet as pq

    try:
        yield pq.ParquetFile(stream, buffer_size=limits.MB, pre_buffer=False)
    except (pa.ArrowException, OSError) as error:
        raise ExplorerError(
            f"It is not a whole Parquet file ({str(error).strip()[:120]}). Export or download it again."
        ) from None


def _text_fields(file: Any) -> list[str]:
    """The top-level columns of strings. A nested one has a path that is more than its name."""
    return [each.name for each in file.schema if each.logical_type.type == "STRING" and each.path == each.name]


def parquet_columns(stream: IO[bytes]) -> list[str]:
    with _parquet(stream) as file:
        names = _text_fields(file)
        rows = [row for batch in islice(file.iter_batches(16, columns=names), 1) for row in batch.to_pylist()]
    return likeliest_first([dict.fromkeys(names, "").items(), *(row.items() for row in rows)])


def parquet_documents(stream: IO[bytes], wanted: str | None) -> Iterator[str]:
    with _parquet(stream) as file:
        column = choose(_text_fields(file), wanted)
        for batch in file.iter_batches(_PARQUET_ROWS, columns=[column], use_threads=False):
            yield from (value or "" for value in batch.column(0).to_pylist())
