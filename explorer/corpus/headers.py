"""The layout of a CSV or TSV file: its separator, and whether a row is a header, judged by the rows below it."""

import statistics
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from explorer.corpus.column_kinds import USUAL_NAMES, is_known_name, is_number
from explorer.corpus.columns import matching
from explorer.corpus.delimited import ONE_COLUMN, Dialect, rows
from explorer.corpus.fields import SAMPLE_ROWS
from explorer.errors import ExplorerError

SEPARATORS = "\t,;|"
_MOST_TITLE_LINES = 30


@dataclass
class Layout:
    """The table that would begin on one line of the file, under one separator."""

    dialect: Dialect
    start: int  # how many lines are above it
    top: list[str]
    body: list[list[str]]  # a sample, without blank rows or repeats of the top one
    wanted: str | None

    def below(self, column: int) -> list[str]:
        return [row[column] for row in self.body if column < len(row) and row[column].strip()]

    @cached_property
    def fit(self) -> float:
        """The share of the rows that are as wide as the top one."""
        return statistics.fmean([len(row) == len(self.top) for row in self.body] or [1])

    @cached_property
    def _above_numbers(self) -> list[str]:
        """The top cells of the columns that hold numbers or dates."""
        columns = ((cell, self.below(index)) for index, cell in enumerate(self.top) if cell.strip())
        return [cell for cell, values in columns if values and all(map(is_number, values))]

    @cached_property
    def _unique_cells(self) -> list[str]:
        """A column's name does not come again among its values."""
        return [cell for index, cell in enumerate(self.top) if cell.strip() and cell not in self.below(index)]

    @property
    def has_wanted_name(self) -> bool:
        """A number may be a column's position, and so shows nothing."""
        names = USUAL_NAMES if self.wanted is None or self.wanted.isdecimal() else [self.wanted]
        return any(matching(self._unique_cells, name) is not None for name in names)

    @property
    def has_known_name(self) -> bool:
        return self.has_wanted_name or any(map(is_known_name, self._unique_cells))

    @property
    def has_word_above_numbers(self) -> bool:
        return not all(map(is_number, self._above_numbers))

    @property
    def has_number_above_numbers(self) -> bool:
        return any(map(is_number, self._above_numbers))

    @property
    def _resembles_body(self) -> bool:
        return self.has_number_above_numbers or len(self._unique_cells) < sum(bool(cell.strip()) for cell in self.top)

    @property
    def is_header(self) -> bool:
        if self.has_wanted_name and (self.wanted or not self.has_number_above_numbers):
            return True
        if not any(cell for row in (self.top, *self.body) for cell in row[1:]):  # a single column
            return self.has_known_name or self.top == ["0"]
        if self.top in (list(map(str, range(len(self.top)))), ["", *map(str, range(len(self.top) - 1))]):
            return True  # as pandas names unnamed columns
        signs = self.has_known_name, self.has_word_above_numbers
        is_convincing = all(signs) if self._resembles_body else any(signs)
        return is_convincing and self.fit > 0.5 and sum(map(bool, self.top)) > 1

    @property
    def is_data(self) -> bool:
        """If a row is neither this nor a header, only the user knows."""
        has_sentence = any(len(cell.split()) > 4 or cell.rstrip().endswith(tuple(".!。！")) for cell in self.top)
        return (self._resembles_body or has_sentence) and not (self.has_known_name or self.has_word_above_numbers)


def layout_of(head: list[str], wanted: str | None, from_spreadsheet: bool = False) -> Layout | None:
    """The first clear header that has only titles above it, or else the table that begins at the first line."""
    filled = [index for index, line in enumerate(head) if line.strip(SEPARATORS + ' "\r\n')]
    starts = [index for index in filled[:_MOST_TITLE_LINES] if not head[index].strip('"').startswith("sep=")]
    above: list[list[Layout]] = []
    one_column: Layout | None = None
    for start in starts:
        layouts = list(_layouts_at(head, start, wanted, from_spreadsheet))
        for layout in sorted(layouts, key=_rank, reverse=True):
            if layout.is_header and _are_titles(above, layout, head):
                if len(layout.top) > 1 or layout.has_wanted_name:
                    return layout
                one_column = one_column or layout  # unless it is a title itself, above a table
        above.append(layouts)
    return one_column or (max(above[0], key=_rank, default=None) if above else None)


def _rank(layout: Layout) -> tuple[bool, bool, float, int]:
    return layout.fit > 0.5, len(layout.top) > 1, layout.fit, len(layout.top)


def _layouts_at(head: list[str], start: int, wanted: str | None, from_spreadsheet: bool) -> Iterator[Layout]:
    for separator in [*(each for each in SEPARATORS if each in head[start]), ONE_COLUMN]:
        padded = separator != "\t" and 0 < head[start].count(separator) == head[start].count(separator + " ")
        dialect, sample = Dialect(separator, padded, from_spreadsheet), []
        with suppress(ExplorerError):  # the sample may end inside a cell; a real fault is met again in reading
            for _, row in islice(rows(head[start:], dialect), SAMPLE_ROWS):
                sample.append(row)
        top, *body = sample or [head[start].rstrip("\r\n").split(separator)]
        if len(top) > 1 or separator == ONE_COLUMN:
            yield Layout(dialect, start, top, [row for row in body if "".join(row).strip() and row != top], wanted)


def _are_titles(above: list[list[Layout]], header: Layout, head: list[str]) -> bool:
    """Whether no line above could be a row of this table."""
    lines = [layouts for layouts in above if not head[layouts[0].start].lstrip('"').startswith("#")]
    if not lines:
        return not above or header.has_known_name or header.has_word_above_numbers
    if len(header.top) == 1:
        is_set_apart = not head[header.start - 1].strip()
        return (header.has_known_name and is_set_apart) or (header.has_wanted_name and len(lines) == 1)
    if not header.body or header.fit <= 0.5:
        return False
    alike = [each for layouts in lines for each in layouts if each.dialect.separator == header.dialect.separator]
    full_rows = [each for each in alike if len(each.top) >= len(header.top) and each.top[-1].strip()]
    if full_rows:
        is_beyond_doubt = header.has_known_name and header.has_word_above_numbers
        return is_beyond_doubt and not any(is_number(each.top[0]) for each in full_rows)
    return header.has_known_name or header.has_word_above_numbers
