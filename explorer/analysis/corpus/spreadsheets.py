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
    tables = [each for each in layouts if sum(map(bool, each.header)) > 1 and each.fit > 0.5]
    first = (tables or layouts)[0].line
    return max(
        (each for each in tables or layouts if each.line == first), key=lambda each: (each.fit, len(each.header))
    )


def _with_column(layouts: list[_Layout], wanted: str | None) -> _Layout:
    named = [each for each in layouts if matching(each.header, wanted) is not None]
    if not named:
        error = no_such_column([name for name in _likeliest(layouts).header if name], wanted)
        raise ExplorerError(f"{error} If these are not names, add a header row.")
    return max((each for each in named if each.line == named[0].line), key=lambda each: (len(each.header), each.fit))


def columns(text: IO[str]) -> list[str]:
    layouts = list(_layouts(sample(lines(text))))
    if not layouts:
        return []
    has_usual_name = any(matching(each.header, None) for each in layouts)
    layout = _with_column(layouts, None) if has_usual_name else _likeliest(layouts)
    rows = [[""] * len(layout.header), *layout.rows]
    return [name for name in likeliest_first(zip(layout.header, row, strict=False) for row in rows) if name]


def documents(text: IO[str], wanted: str | None) -> Iterator[str]:
    remaining = lines(text)
    head = sample(remaining)
    if not (layouts := list(_layouts(head))):
        return
    layout = _with_column(layouts, wanted)
    column, width = layout.header.index(matching(layout.header, wanted) or ""), len(layout.header)
    reader = csv.reader(chain(head[layout.line :], remaining), delimiter=layout.separator, strict=True)
    line = layout.line + 1
    try:
        for row in reader:
            if any(row[width:]):
                raise ExplorerError(
                    f"Line {line:,} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes around any text that holds {layout.separator!r}."
                )
            yield row[column] if column < len(row) and row != layout.header else ""
            line = layout.line + reader.line_num + 1
    except csv.Error as error:
        raise ExplorerError(
            f'The row on line {line:,} has a stray or unclosed quote ({error}). Write a quote inside a cell as "".'
        ) from None
