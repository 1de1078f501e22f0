"""Corpus files written on the spot, and what the reader makes of them."""

import csv
import io
import json

import pyarrow as pa
import pyarrow.parquet as pq

from explorer.corpus import CorpusFile
from explorer.corpus.options import ReadOptions
from explorer.corpus.sources import corpora

TEXTS = ["Hello, world; it's a café", 'She said "no"\nand left', "  naïve | 中文\ttext"]


def read(given, **options):
    """The documents of a single corpus, and its account."""
    (corpus,) = corpora(given, ReadOptions(**options))
    documents, unfinished = [], ""
    for batch in corpus.batches():
        first, *others = batch.texts()
        *finished, unfinished = [unfinished + first, *others]
        documents += finished
    return [each for each in documents if each], corpus.reading


def documents(name, data, **options):
    return read(CorpusFile(name, data.encode() if isinstance(data, str) else data), **options)[0]


def spreadsheet(rows, separator=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator, **{"lineterminator": "\n", **options}).writerows(rows)
    return stream.getvalue()


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(records):
    stream = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(records), stream)
    return stream.getvalue()


def arrow(records, writer=pa.ipc.new_file):
    stream, table = io.BytesIO(), pa.Table.from_pylist(records)
    with writer(stream, table.schema) as file:
        file.write_table(table, max_chunksize=2)
    return stream.getvalue()
