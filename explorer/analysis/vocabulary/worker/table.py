"""Every token of a tokenizer, by what it means."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

import numpy as np

from explorer.analysis.vocabulary.records import KINDS, VocabularyEntry
from explorer.analysis.vocabulary.worker.characters import Has, Makeup, makeup
from explorer.arrays import Bools, Ints
from explorer.tokenizer.backend import Backend, once_per_backend
from explorer.tokenizer.pieces import Kind, escaped, readable, unescaped

NO_SCRIPT = -1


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

    def entry(self, row: int) -> VocabularyEntry:
        return VocabularyEntry(int(self.ids[row]), self.pieces[row], self.texts[row])

    def rows_of(self, token_id: int) -> range:
        return range(*np.searchsorted(self.ids, [token_id, token_id + 1]))

    @cached_property
    def is_ordinary(self) -> Bools:
        """The model's own pieces, as against added and special tokens."""
        return ~self.is_kind("added", "special")


@once_per_backend
def token_table(backend: Backend) -> TokenTable:
    ids, pieces = _entries(backend)
    meanings = backend.spec.spelling.escaped_texts(pieces)
    roles = np.full(len(ids), Kind.TEXT)
    for token_id in backend.ids_with_roles:
        piece = backend.piece(token_id)
        for row in range(*np.searchsorted(ids, [token_id, token_id + 1])):
            if piece and pieces[row] == piece.raw:
                meanings[row], roles[row] = escaped(piece.data), piece.kind
            elif piece and token_id in backend.added and pieces[row] == backend.added[token_id].content:
                # The library reports a `normalized` added token in its normalized form. The table keeps the file's.
                meanings[row], roles[row] = pieces[row], piece.kind

    made_of = makeup(meanings)
    is_partial = made_of.has(Has.STRAY_BYTE)
    starts_word = made_of.starts_with_space
    if backend.spec.spelling.prefix:
        starts_word = ~np.fromiter(map(backend.spec.spelling.continues_word, pieces), bool)

    is_special = np.isin(roles, [Kind.SPECIAL, Kind.UNKNOWN])
    # The first rule that fits decides.
    rules = {
        "special": is_special,
        "added": roles == Kind.ADDED,
        "single byte": _is_single_byte(backend, pieces, made_of.byte_counts),
        "partial UTF-8": is_partial,
        "whitespace": ~made_of.has(Has.LETTER | Has.DIGIT | Has.SYMBOL),
        "punctuation": ~made_of.has(Has.LETTER | Has.DIGIT),
        "number": ~made_of.has(Has.LETTER),
        **_places_in_a_word(backend, pieces, made_of, starts_word),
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


def _entries(backend: Backend) -> tuple[Ints, list[str]]:
    """The model's pieces, and the added tokens under the ids that the library gives them."""
    vocab = backend.spec.model.vocab
    if isinstance(vocab, dict):
        ids, pieces = list(vocab.values()), list(vocab)
    else:
        ids, pieces = list(range(len(vocab))), list(map(itemgetter(0), vocab))
    for token_id, token in backend.added.items():
        if not backend.is_in_model(token.content):
            ids.append(token_id)
            pieces.append(token.content)
    id_array = np.array(ids, np.int64)
    if (np.diff(id_array) >= 0).all():
        return id_array, pieces
    order = np.argsort(id_array, kind="stable")
    return id_array[order], [pieces[row] for row in order.tolist()]


def _is_single_byte(backend: Backend, pieces: list[str], byte_counts: Ints) -> Bools:
    """Only where the tokenizer works in bytes. Elsewhere "a" is a letter that happens to be one byte long."""
    single: Bools = byte_counts == 1
    if not backend.spec.spelling.byte_level:
        single[single] = [backend.spec.spelling.is_fallback(pieces[row]) for row in np.flatnonzero(single).tolist()]
    return single


def _places_in_a_word(backend: Backend, pieces: list[str], made_of: Makeup, starts_word: Bools) -> dict[str, Bools]:
    """Empty for a tokenizer that marks neither end of a word, whose pieces are simply "letters"."""
    if backend.spec.spelling.suffix and not backend.spec.spelling.prefix:
        return {"word end": np.fromiter(map(backend.spec.spelling.ends_word, pieces), bool)}
    if backend.spec.spelling.prefix or (starts_word & made_of.has(Has.LETTER)).any():
        return {"word start": starts_word, "continuation": ~starts_word}
    return {}
