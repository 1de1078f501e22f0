"""Documents from one column of a CSV or TSV file. With no header, the columns are named by their place, from 1."""

import io
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from explorer.corpus.batches import NO_TEXT
from explorer.corpus.column_kinds import Holds, holds
from explorer.corpus.columns import candidates, column_list, named, no_such_column, which_column
from explorer.corpus.delimited import rows
from explorer.corpus.errors import UnclearColumnError
from explorer.corpus.fields import Field
from explorer.corpus.headers import Layout, layout_of
from explorer.corpus.reading import Reading
from explorer.corpus.records import Request
from explorer.corpus.streams import first_lines, lines
from explorer.errors import ExplorerError


def is_table(head: str, wanted: str | None) -> bool:
    """For a file whose name does not say: if its header has the named column, or tabs between known names."""
    top = first_lines(io.StringIO(head, newline=""))
    if not top or not ("\t" in top[0] or (wanted and wanted.casefold() in top[0].casefold())):
        return False
    layout = layout_of(top, wanted, from_spreadsheet=True)
    if layout is None or layout.start > 0 or len(layout.top) == 1 or not layout.is_header:
        return False
    has_tabs = layout.dialect.separator == "\t" and layout.has_known_name and layout.fit > 0.9
    return has_tabs or bool(wanted and layout.has_wanted_name)


def table_documents(text: IO[str], request: Request, from_spreadsheet: bool) -> Iterator[str]:
    remaining = lines(text)
    head = first_lines(remaining)
    if not (layout := layout_of(head, request.column, from_spreadsheet)):
        return
    titles = [name.strip() for name in layout.top]
    titled = [Field((name,), layout.below(index)) for index, name in enumerate(titles) if layout.is_header]
    table = _rows_of(layout, head, remaining, request.reading)
    if chat := request.choose_chat(titled):
        records = (dict(zip(titles, row, strict=False)) for row in table if "".join(row).strip())
        yield from chat.documents(records, request.reading)
        return
    column = _column_of(layout, request)
    for row in table:
        if column < len(row) and row[column].strip():
            yield row[column]
        else:
            request.reading.rows_without_column += bool("".join(row).strip())
            yield NO_TEXT


def _rows_of(layout: Layout, head: list[str], remaining: Iterator[str], reading: Reading) -> Iterator[list[str]]:
    """Those below the header. A repeat of the header comes as an empty row."""
    width, header = len(layout.top), layout.top if layout.is_header else None
    # In a table of one column, a row like the header is as likely to be text.
    repeated_header = header if width > 1 else None
    dialect = layout.dialect._replace(padded=layout.dialect.padded and layout.is_header)
    table = rows(chain(head[layout.start :], remaining), dialect, layout.start + 1)
    if header:
        next(table)
    reading.header_lines += sum(bool(line.strip(dialect.separator + ' "\r\n')) for line in head[: layout.start])
    for line, row in table:
        if len(row) > width and any(row[width:]):
            raise ExplorerError(
                f"Line {line:,} has {len(row)} cells, but the first row has {width}.",
                f"Put quotes around any text that holds {dialect.separator!r}.",
            )
        reading.header_lines += row == repeated_header
        yield [] if row == repeated_header else row


def _column_of(layout: Layout, request: Request) -> int:
    places = [str(index + 1) for index in range(len(layout.top))]
    numbered = [Field((place,), [layout.top[index], *layout.below(index)]) for index, place in enumerate(places)]
    titled = [Field((name.strip() or places[index],), layout.below(index)) for index, name in enumerate(layout.top)]
    columns, wanted = titled if layout.is_header else numbered, request.column
    if wanted is None and not layout.is_header:
        if not layout.is_data:
            raise _header_or_data(candidates(titled), candidates(numbered))
        if sum(holds(column) <= Holds.WORDS for column in columns) > 1:  # perhaps sentences, cut at their commas
            raise which_column(columns)
    if wanted is not None and named(columns, wanted) is None:
        if wanted not in places:
            raise no_such_column(columns, wanted)
        request = replace(request, column=columns[places.index(wanted)].name)
    chosen = request.choose(columns)
    return next(index for index, column in enumerate(columns) if column is chosen)


def _header_or_data(names: list[str], places: list[str]) -> UnclearColumnError:
    return UnclearColumnError(
        "Its first row may be a header or text.",
        f"If it is a header, name the column: {column_list(names)}. "
        f"If it is text, give the column's number: {column_list(places)}.",
        [*names, *places],
    )
