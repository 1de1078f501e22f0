"""Rows of the token table, packed in the worker and unpacked into a DataFrame outside it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.analysis.vocabulary.lineage import NO_RANK, first_ranks, scores
from explorer.analysis.vocabulary.table import KINDS, token_table
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import unescaped

if TYPE_CHECKING:
    import pandas as pd


class _Packed(NamedTuple):
    """Many short strings in Arrow's layout, which crosses to another process far faster than a list does."""

    joined: bytes
    offsets: Ints

    @classmethod
    def of(cls, texts: list[str], byte_counts: Ints) -> _Packed:
        return cls(unescaped("".join(texts)), np.append(0, byte_counts.cumsum()))

    def to_arrow(self) -> Any:
        import pyarrow as pa

        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.joined)]
        return pa.Array.from_buffers(pa.large_binary(), len(self.offsets) - 1, buffers)


class Columns(NamedTuple):
    pieces: _Packed
    data: _Packed
    partial_texts: list[str]  # every other token's text is simply its bytes
    script_names: list[str]
    numbers: dict[str, Any]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd
        import pyarrow as pa
        import pyarrow.compute as pc

        numbers, data = self.numbers, self.data.to_arrow()
        texts = pc.replace_with_mask(data, pa.array(numbers["partial"]), pa.array(self.partial_texts, data.type))
        columns = {
            "id": numbers["id"],
            "piece": pd.array(self.pieces.to_arrow().cast(pa.large_string()), dtype="str"),
            "bytes": data.to_numpy(zero_copy_only=False),
            "text": pd.array(texts.cast(pa.large_string()), dtype="str"),
            "kind": _categories(numbers["kind"], KINDS),
            "script": _categories(numbers["script"], self.script_names),
        }
        frame = pd.DataFrame(numbers | columns, columns=[*(columns | numbers)])
        if "rank" in frame:
            frame["rank"] = frame["rank"].astype("Int64").mask(frame["rank"] == NO_RANK)
        return frame


def _categories(codes: Ints, names: Sequence[str]) -> Any:
    import pandas as pd

    used = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    return pd.Categorical.from_codes(codes, pd.Index(names)).set_categories(pd.Index(names)[used])


def pack(engine: Engine, rows: Ints | None = None) -> Columns:
    """Some rows, or all of them."""
    table = engine.derived(token_table)
    chosen = slice(None) if rows is None else rows
    numbers: dict[str, Any] = {
        "id": table.ids,
        "kind": table.kinds.astype(np.int8),
        "script": table.scripts.astype(np.int16),
        "char_length": table.char_counts,
        "byte_length": table.byte_counts,
        "partial": table.is_partial,
    }
    if engine.model.get("merges"):
        numbers["rank"] = engine.derived(first_ranks)
    if engine.model["type"] == "Unigram":
        numbers["score"] = engine.derived(scores)
    pieces, meanings = table.pieces, table.meanings
    if rows is not None:
        pieces, meanings = [pieces[row] for row in rows.tolist()], [meanings[row] for row in rows.tolist()]
    partial_rows = np.arange(len(table.ids))[chosen][table.is_partial[chosen]]
    return Columns(
        _Packed.of(pieces, np.fromiter(map(len, map(str.encode, pieces)), np.int64, len(pieces))),
        _Packed.of(meanings, table.byte_counts[chosen]),
        [table.texts[row] for row in partial_rows.tolist()],
        table.script_names,
        {name: column[chosen] for name, column in numbers.items()},
    )
