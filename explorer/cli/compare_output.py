"""What `tokenizer-explorer compare` found, as JSON or for a terminal."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import click
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from explorer.analysis.comparison.result import Comparison
from explorer.analysis.corpus.languages import Premiums
from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.metrics import METRICS
from explorer.analysis.overlap.changes import Changes
from explorer.analysis.overlap.result import Overlaps
from explorer.cli.segment import tokens_line
from explorer.terminal import harmless
from explorer.views.captions import agreement_label, loss_note
from explorer.views.compare import wording
from explorer.views.compare.corpus import COLUMNS
from explorer.views.compare.overlap import CHANGE_TITLES
from explorer.views.exports import segmentation_record
from explorer.views.marks import label
from explorer.views.tables import number

_PIPE_WIDTH = 250


@dataclass
class Findings:
    text: Comparison | None = None
    vocabulary: Overlaps | None = None
    corpus: Measurement | None = None
    languages: Premiums | None = None

    def record(self) -> dict[str, Any]:
        """A key for each part that was asked for. A blank figure is null."""
        record: dict[str, Any] = {}
        if self.text:
            pairs = zip(self.text.standings(), self.text.segmentations, strict=True)
            record["text"] = [
                standing._asdict() | {"segmentation": segmentation_record(segmentation, segmentation.rows())}
                for standing, segmentation in pairs
            ]
        if self.vocabulary:
            record["vocabulary"] = self.vocabulary.rows()
            if changes := _changes(self.vocabulary):
                settings = [row._asdict() for row in changes.setting_rows]
                record["changes"] = changes.counts | {"settings": settings}
                record["changes"]["ids_mean_the_same"] = changes.ids_mean_the_same
        if self.corpus:
            record["corpus"] = [row | {"read": self.corpus.read[row["corpus"]]} for row in self.corpus.rows()]
        if self.languages:
            about = {"base": self.languages.base, "model_translated": self.languages.model_translated}
            read = self.languages.measurement.read
            record["languages"] = [row | about | {"read": read[row["language"]]} for row in self.languages.rows()]
        return record


def _changes(overlaps: Overlaps) -> Changes | None:
    return next(iter(overlaps.pairs.values())).changes if len(overlaps.sides) == 2 else None


def print_findings(found: Findings) -> None:
    parts = [
        *(_text(found.text) if found.text else ()),
        *(_vocabulary(found.vocabulary) if found.vocabulary else ()),
        *(_corpus(found.corpus) if found.corpus else ()),
        *(_languages(found.languages) if found.languages else ()),
    ]
    console = Console(highlight=False, markup=False, emoji=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH)
    with console.capture() as captured:
        for part in parts:
            console.print(harmless(part) if isinstance(part, str) else part)
    if console.is_terminal:
        click.echo(captured.get(), nl=False)
    else:  # a pipe's own encoding may lack most scripts
        sys.stdout.buffer.write(captured.get().encode())


def _table(headings: Iterable[str], rows: Iterable[Iterable[str]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(Text(harmless(heading)), justify="right" if index else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(harmless(cell)) for cell in row))
    return table


def _text(comparison: Comparison) -> Iterator[RenderableType]:
    standings = comparison.standings()
    for standing, segmentation in zip(standings, comparison.segmentations, strict=True):
        yield Text(harmless(standing.tokenizer), "bold")
        # Without colours, only the pieces can show where tokens end.
        pieces = (label(row.piece) for row in segmentation.rows())
        yield tokens_line(segmentation) if sys.stdout.isatty() else " ".join(pieces)
        yield from filter(None, [loss_note(segmentation)])
        yield ""
    yield _table(
        ["Tokenizer", "Tokens", "Difference", "Agreement", "Lost", "Unknown", "Removed", "Whitespace destroyed"],
        (
            [name, f"{tokens:,}", f"{difference:+,}", agreement_label(agreement), *(f"{each:,}" for each in losses)]
            for name, tokens, difference, agreement, *losses in standings
        ),
    )
    yield ""


def _vocabulary(overlaps: Overlaps) -> Iterator[RenderableType]:
    yield _table(
        ["Tokenizer", "Size", "Beside", "Shared", "Share"],
        (
            [row["tokenizer"], f"{row['size']:,}", row["other"], f"{row['shared']:,}", number(row["share"], "share")]
            for row in overlaps.rows()
        ),
    )
    yield from dict.fromkeys(pair.matching for pair in overlaps.pairs.values())
    if changes := _changes(overlaps):
        yield f"\nFrom {changes.old.name} to {changes.new.name}: {changes.verdict}"
        yield from (f"  {CHANGE_TITLES[name]}: {count:,}" for name, count in changes.counts.items() if count)
        yield from (f"    {row.setting}: {row.old} -> {row.new}" for row in changes.setting_rows)
    yield ""


def _corpus(measurement: Measurement) -> Iterator[RenderableType]:
    """Tokenizers go across, since there are fewer of them than of figures."""
    for corpus, reading in measurement.read.items():
        rows: Sequence[wording.Row] = measurement.on(corpus).rows()
        yield Text(harmless(f"{corpus}: {wording.size_of(rows[0])}"), "bold")
        if reading.is_worth_telling:
            yield str(reading)
        yield _table(
            ["", *measurement.tokenizers],
            ([METRICS[name].title, *(number(row[name], METRICS[name].form) for row in rows)] for name in COLUMNS),
        )
        yield from (f"Loss of {row['tokenizer']}, in characters: {wording.losses(row)}." for row in rows if row["loss"])
        yield from filter(None, [*wording.notes(rows), wording.verdict(rows)])
        yield ""


def _languages(premiums: Premiums) -> Iterator[RenderableType]:
    def shown(row: wording.Row) -> str:
        premium = number(row["premium"], "ratio")
        return premium if row["keeps_text"] else f"({number(row['loss'], 'share')} loss) {premium}"

    by_language = groupby(premiums.rows(), key=lambda row: row["language"])
    yield _table(
        [f"Premium over {premiums.base}", *premiums.measurement.tokenizers],
        ([language, *map(shown, rows)] for language, rows in by_language),
    )
    yield from wording.accounts(premiums.measurement)
    if premiums.model_translated:
        yield wording.MODEL_TRANSLATED
