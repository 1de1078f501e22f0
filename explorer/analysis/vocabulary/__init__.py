"""What a vocabulary holds. Workers import this package, so pandas is imported only where a DataFrame is made."""

from explorer.analysis.vocabulary.result import Vocabulary, vocabulary
from explorer.analysis.vocabulary.search import Query

__all__ = ["Query", "Vocabulary", "vocabulary"]
