"""Documents from Parquet and Arrow files, and from tables that are held as Arrow."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import pyarrow as pa

from explorer import limits
from explorer.corpus.columns import no_such_column
from explorer.corpus.fields import SAMPLE_ROWS, Field, fields_of
from explorer.corpus.records import Request, documents_at
from explorer.errors import ExplorerError

_ROWS_AT_ONCE = 256
_JSON_TYPE = "arrow.json"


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
        yield from _documents(first, read, request, file.schema_arrow.names)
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
        yield from _documents(first, lambda _: chain([first], remaining), request, first.schema.names)


def _documents(
    first: Any, batches_with: Callable[[list[str]], Iterable[Any]], request: Request, all_names: list[str]
) -> Iterator[str]:
    names = [column.name for column in first.schema if _has_text(column.type)]
    columns = fields_of(_records([first.slice(0, SAMPLE_ROWS)], names))
    sampled = {column.keys[0] for column in columns}
    columns += [Field((name,)) for name in names if name not in sampled]  # null so far
    if chat := request.choose_chat(columns):
        wanted = [name for name in chat.top_names if name in all_names]
        yield from chat.documents(_records(batches_with(wanted), wanted), request.reading)
        return
    chosen = request.choose(columns)
    name, *keys = chosen.keys
    if name not in names:
        raise no_such_column(columns, chosen.name)
    values = chain.from_iterable(_values(batch, name) for batch in batches_with([name]))
    yield from documents_at(values, tuple(keys), chosen, columns, request.reading)


def _records(batches: Iterable[Any], names: list[str]) -> Iterator[dict[str, Any]]:
    for batch in batches:
        for cells in zip(*(_values(batch, name) for name in names), strict=True):
            yield dict(zip(names, cells, strict=True))


def _values(batch: Any, name: str) -> Iterator[Any]:
    column = batch.column(batch.schema.names.index(name))
    has_json = _JSON_TYPE in str(column.type)
    for start in range(0, len(column), _ROWS_AT_ONCE):
        values = column.slice(start, _ROWS_AT_ONCE).to_pylist(maps_as_pydicts="lossy")
        yield from (_with_json_read(value, column.type) for value in values) if has_json else values


def _with_json_read(value: Any, kind: Any) -> Any:
    """`datasets` stores as JSON whatever differs in shape from row to row, as tool calls do."""
    if isinstance(value, str) and getattr(kind, "extension_name", "") == _JSON_TYPE:
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    if isinstance(value, dict) and pa.types.is_struct(kind):
        return {field.name: _with_json_read(value[field.name], field.type) for field in kind}
    if isinstance(value, list) and hasattr(kind, "value_type"):
        return [_with_json_read(item, kind.value_type) for item in value]
    return value


def _has_text(kind: Any) -> bool:
    """Pictures and sounds are left out, though their file names are strings."""
    kind = getattr(kind, "storage_type", kind)
    if pa.types.is_dictionary(kind):
        return _has_text(kind.value_type)
    inner = [kind.field(index) for index in range(kind.num_fields)]
    if any(each.name == "bytes" for each in inner):
        return False
    return kind in (pa.string(), pa.large_string(), pa.string_view()) or any(_has_text(each.type) for each in inner)
