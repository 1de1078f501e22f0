"""Tokenizers measured on corpora."""

from explorer.analysis.corpus.languages import premiums as premiums
