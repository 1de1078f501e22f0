"""Rows of the token table, packed in the worker and unpacked into a DataFrame outside it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.analysis.tables import DataFrame
from explorer.analysis.vocabulary.records import KINDS, NO_RANK
from explorer.arrays import Ints
from explorer.tokenizer.pieces import unescaped

if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa


class PackedTexts(NamedTuple):
    """Many short strings in Arrow's layout, which crosses to another process far faster than a list does."""

    joined: bytes
    offsets: Ints

    @classmethod
    def of(cls, texts: list[str], byte_counts: Ints) -> PackedTexts:
        return cls(unescaped("".join(texts)), np.append(0, byte_counts.cumsum()))

    def to_arrow(self) -> "pa.Array":
        import pyarrow as pa

        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.joined)]
        return pa.Array.from_buffers(pa.large_binary(), len(self.offsets) - 1, buffers)


class TokenColumns(NamedTuple):
    pieces: PackedTexts
    data: PackedTexts
    partial_texts: list[str]  # every other token's text is simply its bytes
    script_names: list[str]
    numbers: dict[str, np.ndarray]

    def to_frame(self) -> DataFrame:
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


def _categories(codes: Ints, names: Sequence[str]) -> "pd.Categorical[str]":
    import pandas as pd

    used = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    return pd.Categorical.from_codes(codes, pd.Index(names)).set_categories(pd.Index(names)[used])
