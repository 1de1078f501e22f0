"""What a vocabulary holds."""

from explorer.analysis.vocabulary.records import Query
from explorer.analysis.vocabulary.result import Vocabulary, vocabulary

__all__ = ["Query", "Vocabulary", "vocabulary"]
