"""Documents from one column of a CSV file, with any usual separator, title rows above the header, and empty rows."""

import csv
import statistics
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, NamedTuple

from explorer import limits
from explorer.analysis.corpus.columns import likeliest_first, matching, no_such_column
from explorer.analysis.corpus.records import lines, sample
from explorer.errors import ExplorerError

_SEPARATORS = ",;\t|"
_MOST_TITLE_LINES = 30


class _Layout(NamedTuple):
    separator: str
    line: int  # how many lines there are down to and including the header
    header: list[str]
    rows: list[list[str]]  # some that follow it

    @property
    def fit(self) -> float:
        """The share of the rows that are as wide as the header."""
        return statistics.fmean([len(row) == len(self.header) for row in self.rows] or [0])

    @property
    def is_table(self) -> bool:
        return sum(map(bool, self.header)) > 1 and self.fit > 0.5


def _layouts(head: list[str]) -> Iterator[_Layout]:
    """Each line near the top, taken for the header under each separator."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.CORPUS_RECORD_CHARS))
    filled = (index for index, line in enumerate(head) if line.strip(_SEPARATORS + ' "\n'))
    for index in islice(filled, _MOST_TITLE_LINES):
        if head[index].strip('"').startswith(("sep=", "#")) and index + 1 < len(head) and head[index][:2] != "#,":
            continue  # Excel's hint about the separator, or a comment
        for separator in _SEPARATORS:
            header, *rows = islice(csv.reader(head[index:], delimiter=separator), 50)
            yield _Layout(separator, index + 1, header, [row for row in rows if any(row)])


def _likeliest(layouts: list[_Layout]) -> _Layout:
    """The first with several named columns that its rows follow, or else a single column."""
    tables = [each for each in layouts if each.is_table]
    first = (tables or layouts)[0].line
    return max(
        (each for each in tables or layouts if each.line == first), key=lambda each: (each.fit, len(each.header))
    )


def _named(layouts: list[_Layout], wanted: str | None) -> _Layout | None:
    """The first that has the column. A title leaves its last cell empty; below a full row there is only data."""
    last_line = next((each.line for each in layouts if each.is_table and each.header[-1]), layouts[-1].line)
    named = [each for each in layouts if each.line <= last_line and matching(each.header, wanted) is not None]
    first = [each for each in named if each.line == named[0].line]
    return max(first, key=lambda each: (len(each.header), each.fit), default=None)


def columns(text: IO[str]) -> list[str]:
    layouts = list(_layouts(sample(lines(text))))
    if not layouts:
        return []
    layout = _named(layouts, None) or _likeliest(layouts)
    rows = [[""] * len(layout.header), *layout.rows]
    return [name for name in likeliest_first(zip(layout.header, row, strict=False) for row in rows) if name]


def documents(text: IO[str], wanted: str | None) -> Iterator[str]:
    remaining = lines(text)
    head = sample(remaining)
    if not (layouts := list(_layouts(head))):
        return
    if not (layout := _named(layouts, wanted)):
        error = no_such_column([name for name in _likeliest(layouts).header if name], wanted)
        raise ExplorerError(f"{error} If these are not names, add a header row.")
    column, width = layout.header.index(matching(layout.header, wanted) or ""), len(layout.header)
    padded = width > 1 and all(name.startswith(" ") for name in layout.header[1:])
    reader = csv.reader(
        chain(head[layout.line :], remaining), delimiter=layout.separator, skipinitialspace=padded, strict=True
    )
    line = layout.line + 1
    try:
        for row in reader:
            if any(row[width:]):
                raise ExplorerError(
                    f"Line {line:,} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around any text that holds {layout.separator!r}."
                )
            is_filled = column < len(row) and row[column].strip() and row != layout.header
            yield row[column] if is_filled else ""
            line = layout.line + reader.line_num + 1
    except csv.Error as error:
        raise ExplorerError(
            f'The row on line {line:,} has a stray or unclosed quote ({error}). Write a quote inside a cell as "".'
        ) from None
