"""A measurement in plain words, for the app and the terminal alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.metrics import LOSSES
from explorer.wording import counted

Row = Mapping[str, Any]

MODEL_TRANSLATED = "The bundled passage is eight model-translated sentences, so take its premiums as a rough guide."


def size_of(row: Row) -> str:
    return f"{counted(row['documents'], 'document')}, {counted(row['bytes'], 'byte')}"


def losses(row: Row) -> str:
    return ", ".join(f"{row[name]:,} {fate}" for name, fate in LOSSES.items() if row[name])


def verdict(rows: Sequence[Row]) -> str:
    """Who wins on one corpus. Nothing is said of a single tokenizer that keeps the text."""
    best = [row["tokenizer"] for row in rows if row["best"]]
    if not best:
        return "No winner: each of these loses part of the text." if len(rows) > 1 else "It loses part of the text."
    if len(rows) == 1:
        return ""
    among = "" if all(row["keeps_text"] for row in rows) else " of those that keep the text"
    return f"Fewest tokens{among}: {', '.join(best)}."


def notes(rows: Sequence[Row]) -> list[str]:
    """Each note once, under its tokenizer's name unless it is about them all."""
    if len({row["note"] for row in rows}) == 1:
        return [rows[0]["note"]] if rows[0]["note"] else []
    return [f"{row['tokenizer']}: {row['note']}" for row in rows if row["note"]]


def accounts(measurement: Measurement) -> list[str]:
    return [str(reading) for reading in measurement.read.values() if reading.is_worth_telling]
