"""Texts to train on: the bundled ones, and those in a visitor's files."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from explorer.analysis.corpus.files import CorpusFile
from explorer.analysis.corpus.languages import passage
from explorer.analysis.train.training import check_size
from explorer.errors import ExplorerError
from explorer.paths import FIXTURES


class FileText(NamedTuple):
    description: str  # the files' names, and the column that was read from each table
    text: str


@cache
def training_corpora() -> dict[str, str]:
    """By title. The first is the default."""
    texts = {
        f"{folder}/{path.stem}": path.read_text("utf-8")
        for folder in ("training", "corpora")
        for path in sorted((FIXTURES / folder).glob("*.txt"))
    }
    code = texts.pop("corpora/code") + texts.pop("training/code")
    english = [texts.pop("training/stories"), *(text for name, text in texts.items() if name.startswith("training/"))]
    languages = [" ".join(lines) for lines in passage().values()]
    return {
        "English prose": "\n".join(english),
        "Code": code,
        "Numbers": texts["corpora/numbers"],
        f"{len(languages)} languages (model-translated)": "\n".join(languages),
    }


def read_files(files: Iterable[CorpusFile]) -> FileText:
    """The files as one corpus, in which each file, and each row of a table, ends with one line break."""
    names, parts, size = [], [], 0
    for file in files:
        try:
            column = next(iter(file.columns()), None)
            for part in _lines(replace(file, column=column, whole=True)):
                check_size(size := size + len(part.encode()))
                parts.append(part)
        except ExplorerError as error:
            raise ExplorerError(f"{file.name}: {error}") from None
        names.append(file.name if column is None else f"{file.name} (column {column!r})")
    if not parts:
        raise ExplorerError(f"There is no text in {', '.join(names)}. Choose another file.")
    return FileText(", ".join(names), "".join(parts))


def _lines(file: CorpusFile) -> Iterator[str]:
    unfinished = ""  # a document can run on from one batch into the next
    for batch in file.batches():
        text = batch.data.decode()
        edges = [0, *batch.ends.tolist()]
        for start, end in pairwise(edges):
            document, unfinished = (unfinished + text[start:end]).strip("\n"), ""
            if document.strip():
                yield document + "\n"
        unfinished += text[edges[-1] :]
