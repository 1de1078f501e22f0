"""Whether some text can produce each token, and if none can, why not.

Most tokens are cleared in bulk: their texts are encoded, and an id that comes out is reachable. Each of the rest is
put to the model alone, and then to the rest of the pipeline, in several spellings and between several neighbours.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import batched
from typing import NamedTuple

import numpy as np

from explorer.analysis.health.worker.long_shots import other_spellings, produced
from explorer.analysis.vocabulary.records import NO_RANK
from explorer.analysis.vocabulary.worker.lineage import first_ranks
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.arrays import Ints
from explorer.tokenizer.backend import Backend, LibraryError, pre_tokens
from explorer.tokenizer.spec import BPE, Unigram, WordLevel, WordPiece

# Private-use characters, which no merge or piece is expected to hold.
_SEPARATOR, _BARRIER = "\ue000", "\U0010fffd"
_PIPELINE_OBSTACLES = ("unreachable-normalizer", "unreachable-pre-tokenizer", "unreachable-added-token")
_TOKENS_IN_A_TEXT = 200
_NEIGHBOURS = [("", ""), ("a", "a"), ("a", ""), ("", "a"), (" ", ""), ("", " "), ("\n", ""), ("1", ""), (".", ".")]


class _Place(NamedTuple):
    """Where in a word a piece must stand."""

    body: str  # the piece without prefix and suffix
    first: bool | None  # whether it must begin the word, or must not; None if either will do
    last: bool | None

    def between(self, barrier: str) -> str:
        """A word that holds the piece in its place, with a barrier on each side that may have one."""
        return ("" if self.first else barrier) + self.body + ("" if self.last else barrier)

    def fits(self, word: str) -> bool:
        inner = word[1:] if self.first is False else word
        inner = inner[:-1] if self.last is False else inner
        if self.first and self.last:
            return inner == self.body
        if self.first or self.last:
            return inner.startswith(self.body) if self.first else inner.endswith(self.body)
        return self.body in inner


def doubtful_rows(backend: Backend, start: int, end: int) -> list[int]:
    """Those of these rows of the token table that encoding in bulk does not clear."""
    table = token_table(backend)
    # A byte's token is a safety net, and is right to be there even if no text needs it.
    rows = start + np.flatnonzero((table.is_ordinary & ~table.is_kind("single byte"))[start:end])
    seen = _ids_from(backend, [table.texts[row] for row in rows[~table.is_partial[rows]].tolist()])
    unseen = rows[~np.isin(table.ids[rows], seen)].tolist()
    # Another check reports a piece that is listed twice.
    return [row for row in unseen if backend.spec.vocab[table.pieces[row]] == table.ids[row]]


def obstacles(backend: Backend, rows: list[int]) -> dict[int, str]:
    """For each of these rows that is unreachable, the code of the reason."""
    codes = {row: code for row in rows if (code := _obstacle(backend, row))}
    # What the model alone cannot make is settled. The rest of the pipeline may yet be got round.
    by_pipeline = [row for row, code in codes.items() if code in _PIPELINE_OBSTACLES]
    found = produced(backend, by_pipeline)
    return {row: code for row, code in codes.items() if row not in found}


def _ids_from(backend: Backend, texts: list[str]) -> Ints:
    """Empty if the library refuses one of the texts."""
    if isinstance(backend.spec.model, WordPiece | WordLevel) or backend.spec.spelling.suffix:
        separator = " "
    else:
        separator = "\n" if backend.spec.spelling.byte_level else _SEPARATOR
    with suppress(LibraryError):
        return backend.encode_batch(list(map(separator.join, batched(texts, _TOKENS_IN_A_TEXT, strict=False))))[0]
    return np.empty(0, np.int64)


def _obstacle(backend: Backend, row: int) -> str | None:
    table, model, spelling = token_table(backend), backend.spec.model, backend.spec.spelling
    piece, text, token_id = table.pieces[row], table.texts[row], int(table.ids[row])
    continues, ends = spelling.continues_word(piece), spelling.ends_word(piece)
    body = piece.removeprefix(spelling.prefix) if continues else piece
    body = body.removesuffix(spelling.suffix) if ends else body
    place = _Place(body, not continues if spelling.prefix else None, ends if spelling.suffix else None)

    shortest_word = len(body) + 1 if continues else len(body)
    if not body or (isinstance(model, WordPiece) and shortest_word > model.max_input_chars_per_word):
        return "unreachable-too-long"
    if isinstance(model, WordLevel):
        place = _Place(piece, True, True)
    elif isinstance(model, Unigram) and not _model_gives(backend, piece, token_id):
        return "unreachable-outscored"
    elif isinstance(model, BPE) and not _model_gives(backend, place.between(_BARRIER), token_id):
        if not model.ignore_merges:
            has_merge = first_ranks(backend)[row] != NO_RANK
            return "unreachable-merge-order" if has_merge else "unreachable-no-merge"
        place = _Place(piece, True, True)
    return None if table.is_partial[row] else _pipeline_obstacle(backend, text, place)


def _model_gives(backend: Backend, word: str, token_id: int) -> bool:
    """A Unigram without an unknown token can refuse the word, which proves nothing against the piece."""
    with suppress(LibraryError):
        return any(token.id == token_id for token in backend.tokenize_word(word))
    return True


def _pipeline_obstacle(backend: Backend, text: str, place: _Place) -> str | None:
    is_cut_out = False
    for candidate in _candidates(backend, text):
        if any(map(place.fits, backend.pre_tokenize(candidate))):
            if any(place.fits(word.text) for word in pre_tokens(backend, candidate) if word.added_id is None):
                return None
            is_cut_out = True
    if is_cut_out:
        return "unreachable-added-token"
    if not backend.spec.normalizers:
        return "unreachable-pre-tokenizer"
    unnormalized = (word for each in _between_neighbours(text) for word in backend.pre_tokenize(each, normalize=False))
    has_room = not backend.spec.pre_tokenizers or any(map(place.fits, unnormalized))
    return "unreachable-normalizer" if has_room else "unreachable-pre-tokenizer"


def _candidates(backend: Backend, text: str) -> Iterator[str]:
    yield from _between_neighbours(text)
    for other in other_spellings(backend, text):
        yield from (other, f"a{other}a")


def _between_neighbours(text: str) -> Iterator[str]:
    for before, after in [*_NEIGHBOURS, (text[0], ""), ("", text[-1]), (text[0], text[-1])]:
        yield before + text + after
