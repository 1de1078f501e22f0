"""Documents from Python objects: DataFrames, Series, Arrow tables, `datasets` objects, and iterables of any rows."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from explorer.corpus.batches import NO_TEXT
from explorer.corpus.columns import no_such_column
from explorer.corpus.fields import SAMPLE_ROWS, fields_of, is_missing
from explorer.corpus.records import Request, documents_at, record_documents
from explorer.errors import ExplorerError


def is_table(given: Any) -> bool:
    return any(hasattr(type(given), name) for name in ("columns", "schema", "column_names"))


def values_of(given: Any) -> Iterable[Any]:
    """Iterating over an Arrow array would give its own scalars."""
    if not hasattr(given, "to_pylist"):
        return given  # type: ignore[no-any-return]
    return chain.from_iterable(given[start : start + 1000].to_pylist() for start in range(0, len(given), 1000))


def table_documents(table: Any, request: Request) -> Iterator[str]:
    if hasattr(table, "iloc"):  # Arrow would refuse a pandas column of mixed types
        names = [".".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in table.columns]
        return _frame_documents(table.set_axis(names, axis="columns"), request)
    import pyarrow as pa  # slow to import, and most corpora do without it

    from explorer.corpus.arrow import batch_documents

    if hasattr(table, "with_format"):  # `datasets`
        return batch_documents(table.with_format("arrow").iter(1000), request)
    if hasattr(table, "__arrow_c_stream__"):
        return batch_documents(pa.RecordBatchReader.from_stream(table), request)
    if not isinstance(table, Iterable):
        raise ExplorerError(f"A {type(table).__name__} cannot be read row by row.", "Collect it into a table first.")
    return record_documents(table, request)


def _frame_documents(frame: Any, request: Request) -> Iterator[str]:
    frame = frame.loc[:, ~frame.columns.duplicated()]
    if frame.empty:
        return
    columns = fields_of(frame.head(SAMPLE_ROWS).to_dict("records"))
    if chat := request.choose_chat(columns):
        names = [name for name in chat.top_names if name in frame.columns]
        rows = (dict(zip(names, cells, strict=True)) for cells in frame[names].itertuples(index=False, name=None))
        yield from chat.documents(rows, request.reading)
        return
    chosen = request.choose(columns)
    name, *keys = chosen.keys
    if name not in frame.columns:
        raise no_such_column(columns, chosen.name)
    yield from documents_at(frame[name], tuple(keys), chosen, columns, request.reading)


def row_documents(rows: Iterable[Any], request: Request) -> Iterator[str]:
    """Each row is a text, a record or a conversation."""
    remaining = iter(rows)
    sample = list(islice(remaining, SAMPLE_ROWS))
    if any(isinstance(row, Iterable) and not isinstance(row, str | bytes) for row in sample):
        return record_documents(chain(sample, remaining), request)
    return _texts(chain(sample, remaining), request)


def _texts(rows: Iterable[Any], request: Request) -> Iterator[str]:
    for row in rows:
        if isinstance(row, str):
            yield row
        elif is_missing(row):
            request.reading.rows_without_column += 1
            yield NO_TEXT
        else:
            raise ExplorerError(f"Each document must be a str, not {type(row).__name__}.")
