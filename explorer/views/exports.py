"""A segmentation as something to copy or save."""

from typing import Any

import orjson

from explorer.analysis.segmentation import Segmentation
from explorer.views.tables import csv_bytes


def segmentation_record(segmentation: Segmentation) -> dict[str, Any]:
    return {
        "tokenizer": segmentation.tokenizer.name,
        "text": segmentation.text,
        **({"pair": segmentation.pair.text} if segmentation.pair else {}),
        "ids": segmentation.ids,
        "tokens": [token._asdict() for token in segmentation.rows()],
        "lost": segmentation.lost,
        "unknown": segmentation.unknown,
        "removed": segmentation.removed,
        "failure": segmentation.failure,
    }


def export(segmentation: Segmentation, form: str) -> str:
    """`form` is "ids", "csv" or "json"."""
    if form == "csv":
        return csv_bytes(segmentation.tokens).decode()
    return str(segmentation.ids) if form == "ids" else orjson.dumps(segmentation_record(segmentation)).decode()
