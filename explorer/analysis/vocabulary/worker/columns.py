"""Rows of the token table, packed to leave the worker."""

import numpy as np

from explorer.analysis.vocabulary.columns import PackedTexts, TokenColumns
from explorer.analysis.vocabulary.worker.lineage import first_ranks, scores
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.arrays import Ints
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.spec import Unigram


def pack(backend: Backend, rows: Ints | None = None) -> TokenColumns:
    """Some rows, or all of them."""
    table = token_table(backend)
    chosen = slice(None) if rows is None else rows
    numbers: dict[str, np.ndarray] = {
        "id": table.ids,
        "kind": table.kinds.astype(np.int8),
        "script": table.scripts.astype(np.int16),
        "char_length": table.char_counts,
        "byte_length": table.byte_counts,
        "partial": table.is_partial,
    }
    if backend.spec.merges:
        numbers["rank"] = first_ranks(backend)
    if isinstance(backend.spec.model, Unigram):
        numbers["score"] = scores(backend)
    pieces, meanings = table.pieces, table.meanings
    if rows is not None:
        pieces, meanings = [pieces[row] for row in rows.tolist()], [meanings[row] for row in rows.tolist()]
    partial_rows = np.arange(len(table.ids))[chosen][table.is_partial[chosen]]
    return TokenColumns(
        PackedTexts.of(pieces, np.fromiter(map(len, map(str.encode, pieces)), np.int64, len(pieces))),
        PackedTexts.of(meanings, table.byte_counts[chosen]),
        [table.texts[row] for row in partial_rows.tolist()],
        table.script_names,
        {name: column[chosen] for name, column in numbers.items()},
    )
