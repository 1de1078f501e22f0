"""Which charts a vocabulary gets. One that would mean nothing for this tokenizer is left out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import altair as alt
import pandas as pd

from explorer.analysis.vocabulary import Query, Vocabulary
from explorer.views import palette
from explorer.views.marks import label
from explorer.views.vocabulary.charts import bars, columns, grid

_MOST_SCRIPTS = 10
_LEAST_LENGTHS = 6
_FAINT = "#8a8f9855"
_BYTE_COLOURS = {"has a token": palette.ACCENT, "missing": palette.CATEGORIES[4], "never in UTF-8": _FAINT}
_NUMBER_COLOURS = {
    "one token": palette.ACCENT,
    "only without a space": palette.CATEGORIES[1],
    "only after a space": palette.CATEGORIES[2],
    "one token, plus a space token": palette.CATEGORIES[3],
    "several tokens": _FAINT,
    "no token": palette.CATEGORIES[4],
}


class Panel(NamedTuple):
    title: str
    chart: alt.Chart | alt.LayerChart
    field: str  # what a selection in the chart reports
    narrow: Callable[[Query, Sequence[Any]], Query]  # a query, limited to the selected values of that field


Draw = Callable[[Vocabulary], Panel | None]


def _to_groups(facet: str, members: dict[str, list[str]] | None = None) -> Callable[[Query, Sequence[Any]], Query]:
    def narrow(query: Query, picked: Sequence[Any]) -> Query:
        return query.within(facet, [name for each in picked for name in (members or {}).get(each, [each])])

    return narrow


def _to_ids(ids_of: dict[Any, Sequence[int]]) -> Callable[[Query, Sequence[Any]], Query]:
    return lambda query, picked: query.among(token_id for each in picked for token_id in ids_of.get(each, ()))


def _shares(counts: pd.DataFrame, facet: str) -> alt.LayerChart:
    """Each label carries its count, since a small group's bar is too short to read."""
    labels = [f"{name} ({tokens:,})" for name, tokens in zip(counts[facet], counts.tokens, strict=True)]
    data = counts.assign(label=labels, share=counts.tokens / counts.tokens.sum())
    return bars(data, facet, "tokens", {facet: facet.capitalize(), "tokens": "Tokens", "share": "Share"})


def _kinds(vocabulary: Vocabulary) -> Panel:
    return Panel("Kinds", _shares(vocabulary.counts("kind"), "kind"), "kind", _to_groups("kind"))


def _scripts(vocabulary: Vocabulary) -> Panel | None:
    counts, members = vocabulary.counts("script")[["script", "tokens"]], {}
    if len(counts) > _MOST_SCRIPTS:
        counts, rest = counts[: _MOST_SCRIPTS - 1], counts[_MOST_SCRIPTS - 1 :]
        members = {"others": list(rest.script)}
        counts = pd.concat([counts, pd.DataFrame({"script": list(members), "tokens": rest.tokens.sum()})])
    return Panel("Scripts", _shares(counts, "script"), "script", _to_groups("script", members)) if len(counts) else None


def _lengths(vocabulary: Vocabulary, facet: str, unit: str) -> Panel:
    counts = vocabulary.counts(facet)
    # A few empty places keep a lone bar from filling the chart.
    spare = pd.DataFrame({facet: map(str, range(len(counts), _LEAST_LENGTHS + 1)), "tokens": 0})
    counts = pd.concat([counts[[facet, "tokens"]], spare])[0 if counts.tokens[0] else 1 :]
    chart = columns(counts, facet, "tokens", {facet: unit.capitalize(), "tokens": "Tokens"}, counts[facet])
    return Panel(f"Length in {unit}", chart, facet, _to_groups(facet))


def _char_lengths(vocabulary: Vocabulary) -> Panel:
    return _lengths(vocabulary, "char_length", "characters")


def _byte_lengths(vocabulary: Vocabulary) -> Panel:
    return _lengths(vocabulary, "byte_length", "bytes")


def _growth(vocabulary: Vocabulary) -> Panel | None:
    counts, by = vocabulary.counts("order"), "merge rank" if vocabulary.tokenizer.outline.merges else "id"
    tooltips = {"order": by.capitalize(), "mean_chars": "Mean characters", "tokens": "Tokens"}
    counts = counts.drop_duplicates("order")  # bands of one shared id
    if len(counts) < 2:
        return None
    chart = columns(counts, "order", "mean_chars", tooltips, counts.order.str.split("–").str[0])
    return Panel(f"Mean characters by {by}", chart, "order", _to_groups("order"))


def _scores(vocabulary: Vocabulary) -> Panel | None:
    counts, tooltips = vocabulary.counts("score"), {"score": "Log probability", "tokens": "Tokens"}
    if not len(counts):
        return None
    chart = columns(counts, "score", "tokens", tooltips, counts.score.str.split(" ").str[0])
    return Panel("Unigram scores (log probability)", chart, "score", _to_groups("score"))


def _longest(vocabulary: Vocabulary) -> Panel:
    data = vocabulary.longest
    data = data.assign(
        label=[f"{label(text, 22)}  #{token_id}" for text, token_id in zip(data.text, data.id, strict=True)],
        text=[label(text, 200) for text in data.text],
    ).drop(columns="piece")
    chart = bars(data, "id", "char_length", {"text": "Token", "id": "Id", "char_length": "Characters"})
    return Panel("The longest tokens, in characters", chart, "id", _to_ids({each: [each] for each in data.id}))


def _families(vocabulary: Vocabulary) -> Panel:
    families = vocabulary.families
    spelled = [" ".join(label(member.piece, 20) for member in each.members[:12]) for each in families.largest]
    data = pd.DataFrame({"label": spelled, "tokens": [len(each.members) for each in families.largest]})
    ids = {name: [member.id for member in each.members] for name, each in zip(spelled, families.largest, strict=True)}
    chart = bars(data, "label", "tokens", {"label": "Family", "tokens": "Tokens"})
    return Panel(f"Families by case or leading space ({families.families:,})", chart, "label", _to_ids(dict(ids)))


def _bytes(vocabulary: Vocabulary) -> Panel:
    data = vocabulary.byte_coverage
    data = data.assign(
        row=[f"{byte >> 4:X}_" for byte in data.byte],
        column=[f"{byte & 15:X}" for byte in data.byte],
        name=[f"0x{byte:02X} {label(chr(byte)) if byte < 0x80 else ''}" for byte in data.byte],
    )
    tooltips = {"name": "Byte", "coverage": "Coverage", "tokens": "Tokens that contain it"}
    axes = {"x": {}, "y": {"values": list(data.row[::32])}}
    chart = grid(data, "byte", _BYTE_COLOURS, tooltips, **axes)
    return Panel("Byte coverage", chart, "byte", lambda query, picked: replace(query, holding=tuple(picked)))


def _numbers(vocabulary: Vocabulary) -> Panel | None:
    numbers = vocabulary.numbers
    if (numbers.coverage == "no token").all():
        return None
    data = numbers.drop(columns="ids").assign(row=numbers.number // 50 * 50, column=numbers.number % 50)
    axes = {"x": {"values": list(range(0, 50, 10)), "format": "+d"}, "y": {"values": list(range(0, 1000, 100))}}
    chart = grid(data, "number", _NUMBER_COLOURS, {"number": "Number", "coverage": "Is", "pieces": "Split"}, **axes)
    ids = dict(zip(numbers.number, numbers.ids, strict=True))
    return Panel("Which of the numbers 0 to 999 are one token", chart, "number", _to_ids(ids))


def sections(vocabulary: Vocabulary) -> dict[str, list[Draw]]:
    """The charts, a row of them to a section."""
    figures, outline = vocabulary.figures, vocabulary.tokenizer.outline
    varied = figures.longest_chars > 1
    wanted: dict[str, dict[Draw, bool]] = {
        "Overview": {_kinds: figures.tokens > 0, _char_lengths: figures.longest_chars > 0, _scripts: True},
        "Length": {_byte_lengths: figures.mean_bytes != figures.mean_chars, _growth: varied},
        "Longest and families": {_longest: varied, _families: figures.has_families},
        "Scores": {_scores: outline.model == "Unigram"},
        "Coverage": {
            _bytes: outline.spelling.byte_level or outline.spelling.byte_fallback,
            _numbers: figures.has_digits,
        },
    }
    drawn = {name: [draw for draw, is_wanted in draws.items() if is_wanted] for name, draws in wanted.items()}
    return {name: draws for name, draws in drawn.items() if draws and figures.tokens}
