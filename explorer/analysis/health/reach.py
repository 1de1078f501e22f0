"""Whether some text can produce each token, and if none can, why not.

Most tokens are cleared in bulk: their texts are encoded, and an id that comes out is reachable. Each of the rest is
put to the model alone, and then to the rest of the pipeline, in several spellings and between several neighbours.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from explorer.analysis.health.long_shots import produced
from explorer.analysis.health.preimages import other_spellings
from explorer.analysis.vocabulary.lineage import NO_RANK, first_ranks
from explorer.analysis.vocabulary.table import token_table
from explorer.errors import ExplorerError
from explorer.tokenizer.engine import Engine, library_failure_as
from explorer.tokenizer.words import pre_tokens, words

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
        return barrier * (not self.first) + self.body + barrier * (not self.last)

    def fits(self, word: str) -> bool:
        inner = word[self.first is False : len(word) - (self.last is False)]
        if self.first and self.last:
            return inner == self.body
        if self.first or self.last:
            return inner.startswith(self.body) if self.first else inner.endswith(self.body)
        return self.body in inner


def doubtful_rows(engine: Engine, start: int, end: int) -> list[int]:
    """Those of these rows of the token table that encoding in bulk does not clear."""
    table = engine.derived(token_table)
    # A byte's token is a safety net, and is right to be there even if no text needs it.
    rows = start + np.flatnonzero((table.is_ordinary & ~table.is_kind("single byte"))[start:end])
    seen = _ids_from(engine, [table.texts[row] for row in rows[~table.is_partial[rows]].tolist()])
    unseen = rows[~np.isin(table.ids[rows], seen)].tolist()
    # Another check reports a piece that is listed twice.
    return [row for row in unseen if engine.vocab[table.pieces[row]] == table.ids[row]]


def obstacles(engine: Engine, rows: list[int]) -> dict[int, str]:
    """For each of these rows that is unreachable, the code of the reason."""
    codes = {row: code for row in rows if (code := _obstacle(engine, row))}
    # What the model alone cannot make is settled. The rest of the pipeline may yet be got round.
    by_pipeline = [row for row, code in codes.items() if code in _PIPELINE_OBSTACLES]
    found = produced(engine, by_pipeline)
    return {row: code for row, code in codes.items() if row not in found}


def _ids_from(engine: Engine, texts: list[str]) -> list[int]:
    if engine.model["type"] in ("WordPiece", "WordLevel") or engine.spelling.suffix:
        separator = " "
    else:
        separator = "\n" if engine.spelling.byte_level else _SEPARATOR
    starts = range(0, len(texts), _TOKENS_IN_A_TEXT)
    batch = [separator.join(texts[start : start + _TOKENS_IN_A_TEXT]) for start in starts]
    return [token_id for ids in _encode_all(engine, batch) for token_id in ids]


def _encode_all(engine: Engine, texts: list[str]) -> list[list[int]]:
    """Empty if the library refuses one of the texts."""
    with suppress(ExplorerError), library_failure_as(str):
        return [encoding.ids for encoding in engine.library.encode_batch_fast(texts)]
    return []


def _obstacle(engine: Engine, row: int) -> str | None:
    table, model, spelling = engine.derived(token_table), engine.model, engine.spelling
    piece, text, token_id = table.pieces[row], table.texts[row], int(table.ids[row])
    continues, ends = spelling.continues_word(piece), spelling.ends_word(piece)
    body = piece[len(spelling.prefix) * continues : len(piece) - len(spelling.suffix) * ends]
    place = _Place(body, not continues if spelling.prefix else None, ends if spelling.suffix else None)

    if not body or (model["type"] == "WordPiece" and len(body) + continues > model["max_input_chars_per_word"]):
        return "unreachable-too-long"
    if model["type"] == "WordLevel":
        place = _Place(piece, True, True)
    elif model["type"] == "Unigram" and not _model_gives(engine, piece, token_id):
        return "unreachable-outscored"
    elif model["type"] == "BPE" and not _model_gives(engine, place.between(_BARRIER), token_id):
        if not model["ignore_merges"]:
            has_merge = engine.derived(first_ranks)[row] != NO_RANK
            return "unreachable-merge-order" if has_merge else "unreachable-no-merge"
        place = _Place(piece, True, True)
    return None if table.is_partial[row] else _pipeline_obstacle(engine, text, place)


def _model_gives(engine: Engine, word: str, token_id: int) -> bool:
    """A Unigram without an unknown token can refuse the word, which proves nothing against the piece."""
    with suppress(ExplorerError), library_failure_as(str):
        return any(token.id == token_id for token in engine.library.model.tokenize(word))
    return True


def _pipeline_obstacle(engine: Engine, text: str, place: _Place) -> str | None:
    pre_tokenizer, is_cut_out = engine.library.pre_tokenizer, False
    for candidate in _candidates(engine, text):
        if any(map(place.fits, pre_tokens(engine, candidate))):
            if any(place.fits(word.text) for word in words(engine, candidate) if word.added_id is None):
                return None
            is_cut_out = True
    if is_cut_out:
        return "unreachable-added-token"
    if not engine.library.normalizer:
        return "unreachable-pre-tokenizer"
    unnormalized = (word for each in _between_neighbours(text) for word, _ in pre_tokenizer.pre_tokenize_str(each))
    has_room = pre_tokenizer is None or any(map(place.fits, unnormalized))
    return "unreachable-normalizer" if has_room else "unreachable-pre-tokenizer"


def _candidates(engine: Engine, text: str) -> Iterator[str]:
    yield from _between_neighbours(text)
    for other in other_spellings(engine, text):
        yield from (other, f"a{other}a")


def _between_neighbours(text: str) -> Iterator[str]:
    for before, after in [*_NEIGHBOURS, (text[0], ""), ("", text[-1]), (text[0], text[-1])]:
        yield before + text + after
