"""A count as files, and as JSON."""

from dataclasses import asdict
from typing import Any

from explorer.analysis.dataset.result import Count
from explorer.views.tables import csv_bytes

_ROWS_AT_ONCE = 200_000
_MOST_ROWS_LISTED = 1000
_MOST_TOKENS_LISTED = 20


def rows_csv(count: Count) -> bytes:
    starts = range(0, len(count), _ROWS_AT_ONCE)
    parts = (count.rows_between(start, start + _ROWS_AT_ONCE) for start in starts)
    return b"".join(csv_bytes(part, ["findings"], is_first_part=not index) for index, part in enumerate(parts))


def count_record(count: Count) -> dict[str, Any]:
    """Of a finding's rows and of the tokens, only the first are listed."""
    findings = [
        each.record()
        | {"row_count": len(each.places)}
        | {"rows": [{"file": file, "row": row} for file, row in count.locate(each.places[:_MOST_ROWS_LISTED])]}
        for each in count.findings
    ]
    uses = {
        name: {
            "count": len(group.ids),
            "tokens": [entry._asdict() | {"uses": uses} for entry, uses in group.shown[:_MOST_TOKENS_LISTED]],
        }
        for name, group in count.token_uses.groups.items()
    }
    summary = count.figures
    return {"summary": summary, "findings": findings, "uses": uses, "read": asdict(count.read), "caveat": count.caveat}
