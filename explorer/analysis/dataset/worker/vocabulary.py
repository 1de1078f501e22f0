"""The tokens of the vocabulary, to set beside how often each is used."""

from explorer.analysis.vocabulary.records import VocabularyEntry
from explorer.analysis.vocabulary.worker.table import token_table
from explorer.arrays import Ints
from explorer.tokenizer.backend import Backend


def all_ids(backend: Backend) -> Ints:
    return token_table(backend).ids


def all_pieces(backend: Backend) -> tuple[list[str], list[str]]:
    """As the file spells them, and what they mean."""
    table = token_table(backend)
    return table.pieces, table.texts


def entries_of(backend: Backend, ids: list[int]) -> list[VocabularyEntry]:
    table = token_table(backend)
    return [table.entry(table.rows_of(each)[0]) for each in ids]
