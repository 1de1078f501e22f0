"""A segmentation as something to copy or save."""

from typing import Any

import orjson

from explorer.analysis.segmentation.result import Segmentation, Token, tokens_frame
from explorer.views.tables import csv_bytes


def segmentation_record(segmentation: Segmentation, rows: list[Token]) -> dict[str, Any]:
    return {
        "tokenizer": segmentation.tokenizer.name,
        "text": segmentation.text,
        **({"pair": segmentation.pair.text} if segmentation.pair else {}),
        "ids": [token.id for token in rows],
        "tokens": [token._asdict() for token in rows],
        "lost": segmentation.lost,
        "unknown": segmentation.unknown,
        "removed": segmentation.removed,
        "failure": segmentation.failure,
    }


def export(segmentation: Segmentation, form: str, as_model_input: bool) -> str:
    """`form` is "ids", "csv" or "json"."""
    if form == "ids":
        return str([row.id for row in segmentation.model_rows()] if as_model_input else segmentation.ids)
    rows = segmentation.model_rows() if as_model_input else segmentation.rows()
    if form == "csv":
        return csv_bytes(tokens_frame(rows)).decode()
    return orjson.dumps(segmentation_record(segmentation, rows)).decode()
