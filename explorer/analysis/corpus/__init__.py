"""Tokenizers measured on corpora."""

from explorer.analysis.corpus.languages import Premiums, premiums
from explorer.analysis.corpus.measurement import Measurement
from explorer.analysis.corpus.measuring import measure

__all__ = ["Measurement", "Premiums", "measure", "premiums"]
