"""Which charts a vocabulary gets. One that would mean nothing for this tokenizer is left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched, islice
from typing import NamedTuple

import pandas as pd

from explorer.analysis.vocabulary.records import KINDS, Query
from explorer.analysis.vocabulary.result import Vocabulary
from explorer.views import palette
from explorer.views.charts import Chart, Mark, bars, columns, grid
from explorer.views.marks import label
from explorer.wording import clipped, counted

_MOST_SCRIPTS = 10
_LEAST_LENGTHS = 6
_BYTE_COLOURS = {"has a token": palette.ACCENT, "missing": palette.CATEGORIES[4], "never in UTF-8": palette.FAINT}
_NUMBER_COLOURS = {
    "one token": palette.ACCENT,
    "only without a space": palette.CATEGORIES[1],
    "only after a space": palette.CATEGORIES[2],
    "one token, plus a space token": palette.CATEGORIES[3],
    "several tokens": palette.FAINT,
    "no token": palette.CATEGORIES[4],
}

Narrow = Callable[[Query, Sequence[int]], Query]  # limits a query to the tokens of the marks at these places


class Panel(NamedTuple):
    chart: Chart
    narrow: Narrow


Draw = Callable[[Vocabulary], Panel | None]


def _to_groups(facet: str, groups: Sequence[Sequence[str]]) -> Narrow:
    return lambda query, picked: query.within(facet, [name for place in picked for name in groups[place]])


def _to_ids(ids: Sequence[Sequence[int]]) -> Narrow:
    return lambda query, picked: query.among(token_id for place in picked for token_id in ids[place])


def _shares(vocabulary: Vocabulary, facet: str, most: int) -> Panel | None:
    counts = vocabulary.counts(facet).set_index(facet).tokens
    groups = {name: [name] for name in counts.index}
    if len(groups) > most:
        groups = dict(islice(groups.items(), most - 1)) | {"others": list(counts.index[most - 1 :])}
    totals = {name: int(counts[members].sum()) for name, members in groups.items()}
    marks = [
        Mark(name, f"{name}: {counted(total, 'token')}, {total / counts.sum():.1%}", total)
        for name, total in totals.items()
    ]
    return Panel(bars(f"{facet.capitalize()}s", marks), _to_groups(facet, list(groups.values()))) if marks else None


def _lengths(vocabulary: Vocabulary, facet: str, unit: str) -> Panel:
    # A few empty places keep a lone bar from filling the chart.
    counts = dict.fromkeys(map(str, range(_LEAST_LENGTHS + 1)), 0)
    counts.update(vocabulary.counts(facet)[[facet, "tokens"]].to_numpy().tolist())
    marks = [
        Mark(length, f"Length {length}: {counted(tokens, 'token')}", tokens)
        for length, tokens in counts.items()
        if tokens or length != "0"
    ]
    return Panel(columns(f"Length in {unit}", marks), _to_groups(facet, [[mark.label] for mark in marks]))


def _growth(vocabulary: Vocabulary) -> Panel | None:
    bands = vocabulary.counts("order").drop_duplicates("order").to_numpy().tolist()  # a shared id can fill several
    by = "merge rank" if vocabulary.tokenizer.outline.merges else "id"
    marks = [
        Mark(band.split("–")[0], f"{by.capitalize()} {band}: {mean:.1f} characters", mean) for band, _, mean in bands
    ]
    narrow = _to_groups("order", [[band] for band, *_ in bands])
    return Panel(columns(f"Mean characters by {by}", marks), narrow) if len(marks) > 1 else None


def _scores(vocabulary: Vocabulary) -> Panel | None:
    bands = vocabulary.counts("score").to_numpy().tolist()
    marks = [Mark(band.split()[0], f"{band}: {counted(tokens, 'token')}", tokens) for band, tokens, _ in bands]
    narrow = _to_groups("score", [[band] for band, *_ in bands])
    return Panel(columns("Unigram scores (log probability)", marks), narrow) if marks else None


def _longest(vocabulary: Vocabulary) -> Panel:
    rows = vocabulary.longest.to_numpy().tolist()
    marks = [Mark(f"{label(text, 22)}  #{each}", label(text, 200), length) for each, _, text, length in rows]
    return Panel(bars("The longest tokens, in characters", marks), _to_ids([[each] for each, *_ in rows]))


def _families(vocabulary: Vocabulary) -> Panel:
    families, marks = vocabulary.families, []
    for _, members in families.largest:
        spelled = " ".join(label(member.piece, 20) for member in members[:12])
        marks.append(Mark(clipped(spelled, 36), spelled, len(members)))
    ids = [[member.id for member in members] for _, members in families.largest]
    return Panel(bars(f"Families by case or leading space ({families.families:,})", marks), _to_ids(ids))


def _legend(coverage: pd.Series, colours: dict[str, str]) -> dict[str, str]:
    counts = coverage.value_counts()
    return {f"{name} ({counts[name]:,})": colour for name, colour in colours.items() if name in counts}


def _bytes(vocabulary: Vocabulary) -> Panel:
    table, marks = vocabulary.byte_coverage, []
    for byte, coverage, tokens in table.to_numpy().tolist():
        tip = f"0x{byte:02X} {label(chr(byte)) if byte < 0x80 else ''}\n{coverage}; in {counted(tokens, 'token')}"
        marks.append(Mark(f"{byte >> 4:X}_", tip, colour=_BYTE_COLOURS[coverage]))
    tops = {column: f"{column:X}" for column in range(16)}
    chart = grid("Byte coverage", list(batched(marks, 16, strict=True)), tops, _legend(table.coverage, _BYTE_COLOURS))
    return Panel(chart, lambda query, picked: replace(query, holding=tuple(picked)))


def _numbers(vocabulary: Vocabulary) -> Panel | None:
    table = vocabulary.numbers
    if (table.coverage == "no token").all():
        return None
    marks = [
        Mark(str(number), f"{number}: {coverage}\n{pieces}", colour=_NUMBER_COLOURS[coverage])
        for number, coverage, pieces, _ in table.to_numpy().tolist()
    ]
    rows, tops = list(batched(marks, 50, strict=True)), {column: f"+{column}" for column in range(0, 50, 10)}
    chart = grid("Which of the numbers 0 to 999 are one token", rows, tops, _legend(table.coverage, _NUMBER_COLOURS))
    return Panel(chart, _to_ids(list(table.ids)))


_kinds, _scripts = partial(_shares, facet="kind", most=len(KINDS)), partial(_shares, facet="script", most=_MOST_SCRIPTS)
_char_lengths = partial(_lengths, facet="char_length", unit="characters")
_byte_lengths = partial(_lengths, facet="byte_length", unit="bytes")


def sections(vocabulary: Vocabulary) -> dict[str, list[Draw]]:
    """The charts, a row of them to a section."""
    figures, outline = vocabulary.figures, vocabulary.tokenizer.outline
    varied, has_bytes = figures.longest_chars > 1, outline.spelling.byte_level or outline.spelling.byte_fallback
    wanted: dict[str, dict[Draw, bool]] = {
        "Overview": {_kinds: figures.tokens > 0, _char_lengths: figures.longest_chars > 0, _scripts: True},
        "Length": {_byte_lengths: figures.mean_bytes != figures.mean_chars, _growth: varied},
        "Longest and families": {_longest: varied, _families: figures.has_families},
        "Scores": {_scores: outline.model == "Unigram"},
        "Coverage": {_bytes: has_bytes, _numbers: figures.has_digits},
    }
    drawn = {name: [draw for draw, is_wanted in draws.items() if is_wanted] for name, draws in wanted.items()}
    return {name: draws for name, draws in drawn.items() if draws and figures.tokens}
