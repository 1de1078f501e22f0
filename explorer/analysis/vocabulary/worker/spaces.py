"""How a vocabulary spells a space, judged by its pieces alone."""

import numpy as np

from explorer.analysis.vocabulary.worker.table import token_table
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.pieces import BYTE_ALPHABET, FALLBACK_PIECES

BYTE_SPACE, SPACE_MARK, PLAIN_SPACE = _SPACES = BYTE_ALPHABET[ord(" ")], "▁", " "
_TELLING_SHARE = 0.05  # of the pieces; Maltese has the letter Ġ, and many vocabularies hold one stray ▁


def space_that_the_pipeline_misses(backend: Backend) -> str | None:
    """How the vocabulary spells a space, if that is not how the pipeline does."""
    table, spelling = token_table(backend), backend.spec.spelling
    pieces = [table.pieces[row] for row in np.flatnonzero(table.is_ordinary).tolist()]
    pieces = [piece for piece in pieces if not (piece.startswith("<0x") and piece in FALLBACK_PIECES)]
    written = spelling.space_mark or " "
    if spelling.byte_level:
        written = "".join(BYTE_ALPHABET[byte] for byte in written.encode())
    counts = {space: sum(space in piece for piece in pieces) for space in {*_SPACES, written}}
    space = max(_SPACES, key=counts.__getitem__)
    if counts[written] and counts[space] <= 10 * counts[written]:
        return None
    is_common = counts[space] >= _TELLING_SHARE * len(pieces) > 0
    alphabet = set(BYTE_ALPHABET)
    in_alphabet = sum(map(alphabet.issuperset, pieces))
    if not counts[space]:
        return PLAIN_SPACE if spelling.byte_level and in_alphabet < (1 - _TELLING_SHARE) * len(pieces) else None
    if space == BYTE_SPACE:
        has_bytes = len(alphabet.intersection(pieces)) >= 90
        return space if (is_common or has_bytes) and in_alphabet >= 0.99 * len(pieces) else None
    is_rewritten = written != PLAIN_SPACE
    return space if is_common or (is_rewritten and space in backend.spec.vocab) else None
