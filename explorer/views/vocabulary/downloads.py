"""The tokens that match a query, as a file."""

from explorer.analysis.vocabulary import Query, Vocabulary
from explorer.views.tables import csv_bytes


def tokens_csv(vocabulary: Vocabulary, query: Query) -> bytes:
    """For a spreadsheet, with bytes in hexadecimal."""
    tokens = vocabulary.find(query).tokens
    return csv_bytes(tokens.assign(bytes=[data.hex(" ").upper() for data in tokens["bytes"]]), verbatim=["bytes"])


def tokens_parquet(vocabulary: Vocabulary, query: Query) -> bytes:
    """Every value exactly as it is."""
    return vocabulary.find(query).tokens.to_parquet(index=False)
