"""Lines of CSV or TSV as rows of cells. TSV is as often written without quoting as with it."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from explorer import limits
from explorer.corpus.streams import SAMPLE_CHARS, first_lines
from explorer.errors import ExplorerError

ONE_COLUMN = "\x1f"  # a separator that no text holds
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"((?:[^"]++|"")*+)"(?![^\t\r\n])')
_CUT_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"]++|"")*+\Z')


class Dialect(NamedTuple):
    separator: str
    padded: bool = False  # whether a space follows each separator
    from_spreadsheet: bool = False  # whether a program that always quotes is known to have saved it


def rows(lines: Iterable[str], dialect: Dialect, first_line: int = 1) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of the line on which it starts."""
    remaining, number, width = iter(lines), first_line, 0
    if dialect.separator == "\t":  # the first quotation mark may come late, and nothing is decided before it
        for line in remaining:
            if '"' in line:
                ahead = [line, *first_lines(remaining)]
                remaining = chain(ahead, remaining)
                break
            cells = _plain_cells(line)
            width = width or len(cells)
            yield number, cells
            number += 1
        else:
            return
        if not _is_quoted(ahead, width, dialect):
            yield from enumerate(map(_plain_cells, remaining), number)
            return
    yield from _quoted_rows(remaining, dialect, number)


def _plain_cells(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _is_quoted(lines: list[str], width: int, dialect: Dialect) -> bool:
    """Only if every mark is part of the quoting, and some cell needed it. `width` is 0 at the first row."""
    text = "".join(lines)
    cells, rest = _QUOTED_CELL.findall(text), _QUOTED_CELL.sub("", text)
    if '"' in (_CUT_CELL.sub("", rest) if len(text) >= SAMPLE_CHARS else rest):
        return False
    is_ragged = any(line.strip() and line.count("\t") + 1 != width for line in lines)
    return dialect.from_spreadsheet or is_ragged or any('""' in cell for cell in cells)


def _quoted_rows(lines: Iterator[str], dialect: Dialect, first_line: int) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CORPUS_RECORD_CHARS))
    reader = csv.reader(lines, delimiter=dialect.separator, skipinitialspace=dialect.padded, strict=True)
    number = first_line
    try:
        for row in reader:
            yield number, row
            number = first_line + reader.line_num
    except csv.Error:
        cause = f"The row on line {number:,} has a stray or unclosed quote."
        raise ExplorerError(cause, 'Write a quote inside a cell as "".') from None
