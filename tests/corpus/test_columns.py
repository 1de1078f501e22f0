"""The column is the one that is named, or one that is clearly the text. Otherwise the user is asked."""

import datasets
import pandas as pd
import pyarrow as pa
import pytest

import explorer
from explorer.corpus import CorpusFile
from tests.corpus.saved import json_lines, parquet, read

TEXTS = ["The cat sat on the mat.", "Café au lait costs more", "日本語のテキストです。", "The last one"]
HOLDERS = {
    "jsonl": lambda records: CorpusFile("a.jsonl", json_lines(records).encode()),
    "parquet": lambda records: CorpusFile("a.parquet", parquet(records)),
    "dicts": iter,
    "pandas": pd.DataFrame,
    "pandas from arrow": lambda records: pa.Table.from_pylist(records).to_pandas(),
    "arrow": pa.Table.from_pylist,
    "datasets": datasets.Dataset.from_list,
    "streamed": lambda records: datasets.Dataset.from_list(records).to_iterable_dataset(),
}


@pytest.fixture(params=HOLDERS)
def holding(request):
    """Makes a corpus with one record for each of the texts."""
    return lambda record: HOLDERS[request.param]([record(number, text) for number, text in enumerate(TEXTS)])


@pytest.mark.parametrize(
    ("record", "column"),
    [
        (lambda n, t: {"title": "A title of some length", "Text": t}, "Text"),
        (lambda n, t: {"id": f"conv-{n}", "messages": [{"role": "user", "content": t}]}, "messages"),
        (lambda n, t: {"source": "sharegpt", "conversations": [{"from": "human", "value": t}]}, "conversations"),
        (lambda n, t: {"prompt": t, "m": [{"role": "user", "content": [{"type": "text", "text": t}]}]}, "m"),
        (lambda n, t: {"page": f"https://example.org/{n}", "author": f"Writer Number {n}", "avis": t}, "avis"),
        (lambda n, t: {"document": f"scan {n}.pdf".replace(" ", "_"), "ocr": t}, "ocr"),
        (lambda n, t: {"when": f"Jan {n + 1}, 2026", "stars": ["good", "poor"][n % 2], "x": {"y": t}}, "x.y"),
    ],
    ids=["usual name", "chat", "sharegpt", "blocks", "addresses", "misleading name", "labels and dates"],
)
def test_a_clear_column(holding, record, column):
    found, reading = read(holding(record))
    assert (found, reading.columns, reading.documents) == (TEXTS, [column], 4)


@pytest.mark.parametrize(
    ("record", "candidates"),
    [
        (lambda n, t: {"id": str(n), "translation": {"en": t, "de": "Ein Satz"}}, ["translation.en", "translation.de"]),
        (lambda n, t: {"prompt": t, "completion": f"Yes{'!' * n}"}, ["prompt", "completion"]),
        (lambda n, t: {"prompt": t, "completion": "yes"}, ["prompt", "completion"]),
        (lambda n, t: {"id": f"conv-{n}", "input_ids": [1, 2]}, ["id"]),
        (lambda n, t: {"key2": f"9f8e7d6c5b4a39281706f5e4d3c2b1a{n}"}, ["key2"]),
        (lambda n, t: {"page": f"https://example.org/a b/{n}".replace(" ", "%20")}, ["page"]),
        (lambda n, t: {"verdict": ["good", "bad"][n % 2]}, ["verdict"]),
        (lambda n, t: {"source": "common crawl"}, ["source"]),
        (lambda n, t: {"messages": str([{"role": "user", "content": t}])}, ["messages"]),
    ],
    ids=["languages", "pair", "pair with labels", "id", "hash", "address", "label", "origin", "serialised"],
)
def test_an_unclear_column_is_asked_for(holding, record, candidates):
    with pytest.raises(explorer.ExplorerError, match=".*".join(map(repr, candidates))):
        read(holding(record))
    assert len(read(holding(record), column=candidates[0])[0]) == 4


@pytest.mark.parametrize(
    ("column", "expected"),
    [("a.en", TEXTS), ("turns.1.content", TEXTS), ("turns.role", ["system", "user"] * 4), ("dotted.name", TEXTS)],
)
def test_a_path_leads_through_objects_and_lists(holding, column, expected):
    def record(_, text):
        turns = [{"role": "system", "content": "Be brief."}, {"role": "user", "content": text}]
        return {"a": {"en": text, "de": "Ein Satz"}, "turns": turns, "dotted.name": text}

    assert read(holding(record), column=column)[0] == expected


def test_a_column_that_is_not_there(holding):
    with pytest.raises(explorer.ExplorerError, match=r"no text in a column 'txet'. Its columns are: 'text'"):
        read(holding(lambda n, t: {"text": t}), column="txet")


def test_rows_without_the_column_are_counted(holding):
    found, reading = read(holding(lambda n, t: {"n": n, "text": t if n % 2 else None}))
    assert found == TEXTS[1::2] and "2 rows without text in the column" in str(reading)


def test_a_named_column_may_begin_after_the_sample():
    assert read([{"text": "early"}] * 1000 + [{"content": "late"}], column="content")[0] == ["late"]


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([*TEXTS, None]),
        pd.Series([*TEXTS, None], dtype="string"),
        pd.Series(TEXTS).to_numpy(),
        pa.chunked_array([TEXTS[:1], TEXTS[1:]]),
        datasets.Dataset.from_dict({"a": TEXTS})["a"],
        datasets.Dataset.from_dict({"a": ["left out", *TEXTS]}).select([1, 2, 3, 4]),
        [[{"role": "user", "content": text}] for text in TEXTS],
    ],
    ids=lambda column: type(column).__name__,
)
def test_one_column_by_itself(column):
    assert read(column)[0] == TEXTS


def test_the_splits_of_a_dataset_are_corpora():
    splits = datasets.DatasetDict({name: datasets.Dataset.from_dict({"text": TEXTS}) for name in ("train", "test")})
    assert explorer.measure("demo-bpe", splits).corpora == ["train", "test"]


@pytest.mark.parametrize(
    "rows",
    [
        list(enumerate(TEXTS)),
        [[f"id-{number}", text] for number, text in enumerate(TEXTS)],
        pd.DataFrame(TEXTS),
        pd.DataFrame({("review", "en"): TEXTS}),
        CorpusFile("a.parquet", parquet([{"0": text} for text in TEXTS])),
        CorpusFile("a.jsonl", json_lines({"0": f"id-{n}", "1": text} for n, text in enumerate(TEXTS)).encode()),
        CorpusFile("series.json", pd.Series(TEXTS).to_json().encode()),
    ],
)
def test_columns_without_plain_names(rows):
    assert read(rows)[0] == TEXTS
