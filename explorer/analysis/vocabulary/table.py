"""Every token of a tokenizer, by what it means. The table lives in the worker: `engine.derived(token_table)`."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.vocabulary.characters import Has, Makeup, makeup
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import Kind, escaped, readable, unescaped

Bools = NDArray[np.bool_]

KINDS = (
    "word start",
    "continuation",
    "word end",
    "letters",
    "number",
    "punctuation",
    "whitespace",
    "single byte",
    "partial UTF-8",
    "added",
    "special",
)
NO_SCRIPT = -1


class Entry(NamedTuple):
    """A token, as results name it."""

    id: int
    piece: str
    text: str


@dataclass(frozen=True, eq=False)
class TokenTable:
    """Columns with one row a token, in order of id. In a damaged file, two rows can have the same id."""

    ids: Ints
    pieces: list[str]  # as the file spells them
    meanings: list[str]  # their bytes, `escaped`; a `##` or `</w>` stands for none
    kinds: Ints  # positions in KINDS
    scripts: Ints  # positions in `script_names`, or NO_SCRIPT for special tokens and stray bytes
    script_names: list[str]
    char_counts: Ints  # a stray byte counts as one
    byte_counts: Ints
    is_partial: Bools  # not valid UTF-8 by itself
    starts_word: Bools  # begins with a space, or lacks the `##` of a tokenizer that has one

    @cached_property
    def data(self) -> list[bytes]:
        return list(map(unescaped, self.meanings))

    @cached_property
    def texts(self) -> list[str]:
        r"""The bytes as text to show, with \xNN for those that form no character."""
        texts = self.meanings.copy()
        for row in np.flatnonzero(self.is_partial).tolist():
            texts[row] = readable(unescaped(texts[row]))
        return texts

    def is_kind(self, *kinds: str) -> Bools:
        return np.isin(self.kinds, [KINDS.index(kind) for kind in kinds])

    def entry(self, row: int) -> Entry:
        return Entry(int(self.ids[row]), self.pieces[row], self.texts[row])

    def kind_of(self, row: int) -> str:
        return KINDS[int(self.kinds[row])]

    def script_of(self, row: int) -> str | None:
        return None if self.scripts[row] == NO_SCRIPT else self.script_names[int(self.scripts[row])]

    def rows_of(self, token_id: int) -> range:
        return range(*np.searchsorted(self.ids, [token_id, token_id + 1]))

    @cached_property
    def is_ordinary(self) -> Bools:
        """The model's own pieces, as against added and special tokens."""
        return ~self.is_kind("added", "special")


def token_table(engine: Engine) -> TokenTable:
    ids, pieces = _entries(engine)
    meanings = engine.spelling.escaped_texts(pieces)
    roles = np.full(len(ids), Kind.TEXT)
    for token_id in [*engine.added, *([] if engine.unknown_id is None else [engine.unknown_id])]:
        piece = engine.piece(token_id)
        for row in range(*np.searchsorted(ids, [token_id, token_id + 1])):
            if piece and pieces[row] == piece.raw:
                meanings[row], roles[row] = escaped(piece.data), piece.kind
            elif piece and token_id in engine.added and pieces[row] == engine.added[token_id].content:
                # The library reports a `normalized` added token in its normalized form. The table keeps the file's.
                meanings[row], roles[row] = pieces[row], piece.kind

    made_of = makeup(meanings)
    is_partial = made_of.has(Has.STRAY_BYTE)
    starts_word = made_of.starts_with_space
    if engine.spelling.prefix:
        starts_word = ~np.fromiter(map(engine.spelling.continues_word, pieces), bool)

    is_special = np.isin(roles, [Kind.SPECIAL, Kind.UNKNOWN])
    # The first rule that fits decides.
    rules = {
        "special": is_special,
        "added": roles == Kind.ADDED,
        "single byte": _is_single_byte(engine, pieces, made_of.byte_counts),
        "partial UTF-8": is_partial,
        "whitespace": ~made_of.has(Has.LETTER | Has.DIGIT | Has.SYMBOL),
        "punctuation": ~made_of.has(Has.LETTER | Has.DIGIT),
        "number": ~made_of.has(Has.LETTER),
        **_places_in_a_word(engine, pieces, made_of, starts_word),
    }
    return TokenTable(
        ids=ids,
        pieces=pieces,
        meanings=meanings,
        kinds=np.select(list(rules.values()), [KINDS.index(kind) for kind in rules], KINDS.index("letters")),
        scripts=np.where(is_special | is_partial, NO_SCRIPT, made_of.scripts),
        script_names=made_of.script_names,
        char_counts=made_of.char_counts,
        byte_counts=made_of.byte_counts,
        is_partial=is_partial,
        starts_word=starts_word,
    )


def _entries(engine: Engine) -> tuple[Ints, list[str]]:
    """The model's pieces, and the added tokens under the ids that the library gives them."""
    vocab = engine.model["vocab"]
    if isinstance(vocab, dict):
        ids, pieces = list(vocab.values()), list(vocab)
    else:
        ids, pieces = list(range(len(vocab))), list(map(itemgetter(0), vocab))
    for token_id, token in sorted(engine.added.items()):
        if engine.library.model.token_to_id(token.content) is None:
            ids.append(token_id)
            pieces.append(token.content)
    id_array = np.array(ids, np.int64)
    if (np.diff(id_array) >= 0).all():
        return id_array, pieces
    order = np.argsort(id_array, kind="stable")
    return id_array[order], [pieces[row] for row in order.tolist()]


def _is_single_byte(engine: Engine, pieces: list[str], byte_counts: Ints) -> Bools:
    """Only where the tokenizer works in bytes. Elsewhere "a" is a letter that happens to be one byte long."""
    single: Bools = byte_counts == 1
    if not engine.spelling.byte_level:
        single[single] = [engine.spelling.is_fallback(pieces[row]) for row in np.flatnonzero(single).tolist()]
    return single


def _places_in_a_word(engine: Engine, pieces: list[str], made_of: Makeup, starts_word: Bools) -> dict[str, Bools]:
    """Empty for a tokenizer that marks neither end of a word, whose pieces are simply "letters"."""
    if engine.spelling.suffix and not engine.spelling.prefix:
        return {"word end": np.fromiter(map(engine.spelling.ends_word, pieces), bool)}
    if engine.spelling.prefix or (starts_word & made_of.has(Has.LETTER)).any():
        return {"word start": starts_word, "continuation": ~starts_word}
    return {}
