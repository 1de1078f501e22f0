"""Documents from Parquet and Arrow files, and from tables that are held as Arrow."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

import pyarrow as pa

from explorer import limits
from explorer.corpus.columns import no_such_column
from explorer.corpus.fields import SAMPLE_ROWS, Field, fields_of
from explorer.corpus.records import Request, documents_at
from explorer.errors import ExplorerError

_ROWS_AT_ONCE = 256


def file_documents(stream: io.BufferedReader, format: str, request: Request) -> Iterator[str]:
    try:
        yield from _parquet_documents(stream, request) if format == "Parquet" else _ipc_documents(stream, request)
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        cause = f"It is not a whole {format} file ({str(error).strip()[:120]})."
        raise ExplorerError(cause, "Export or download it again.") from None


def _parquet_documents(stream: io.BufferedReader, request: Request) -> Iterator[str]:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(stream, buffer_size=limits.MB, pre_buffer=False)
    names = [column.name for column in file.schema_arrow if _has_text(column.type)]

    def read(columns: list[str]) -> Any:
        return file.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False)

    for first in read(names or file.schema_arrow.names[:1]):
        yield from _documents(first, lambda name: read([name]), request)
        return


def _ipc_documents(stream: io.BufferedReader, request: Request) -> Iterator[str]:
    if not stream.peek().startswith(b"ARROW1"):
        return batch_documents(pa.ipc.open_stream(stream), request)
    file = pa.ipc.open_file(stream)
    return batch_documents(map(file.get_batch, range(file.num_record_batches)), request)


def batch_documents(batches: Iterable[Any], request: Request) -> Iterator[str]:
    """From record batches, or from tables."""
    remaining = (batch for batch in batches if batch.num_rows)
    if (first := next(remaining, None)) is not None:
        yield from _documents(first, lambda _: chain([first], remaining), request)


def _documents(first: Any, batches_with: Callable[[str], Iterable[Any]], request: Request) -> Iterator[str]:
    text_columns = [index for index, column in enumerate(first.schema) if _has_text(column.type)]
    columns = fields_of(first.select(text_columns).slice(0, SAMPLE_ROWS).to_pylist(maps_as_pydicts="lossy"))
    sampled = {column.keys[0] for column in columns}
    names = [first.schema.names[index] for index in text_columns]
    columns += [Field((name,)) for name in names if name not in sampled]  # null so far
    chosen = request.choose(columns)
    name, *keys = chosen.keys
    if name not in names:
        raise no_such_column(columns, chosen.name)
    values = chain.from_iterable(
        batch.column(batch.schema.names.index(name)).slice(start, _ROWS_AT_ONCE).to_pylist(maps_as_pydicts="lossy")
        for batch in batches_with(name)
        for start in range(0, batch.num_rows, _ROWS_AT_ONCE)
    )
    yield from documents_at(values, tuple(keys), chosen, columns, request.reading)


def _has_text(kind: Any) -> bool:
    """Pictures and sounds are left out, though their file names are strings."""
    kind = getattr(kind, "storage_type", kind)
    if pa.types.is_dictionary(kind):
        return _has_text(kind.value_type)
    inner = [kind.field(index) for index in range(kind.num_fields)]
    if any(each.name == "bytes" for each in inner):
        return False
    return kind in (pa.string(), pa.large_string(), pa.string_view()) or any(_has_text(each.type) for each in inner)
