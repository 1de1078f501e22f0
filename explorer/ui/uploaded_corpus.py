"""A corpus file that a visitor uploaded."""

from dataclasses import dataclass, field, replace
from uuid import uuid4

from explorer.corpus import CorpusFile
from explorer.corpus.files import Columns, columns_or_question
from explorer.corpus.source_code import is_code
from explorer.errors import about

FORMATS = "Text, JSON, JSON Lines, CSV, TSV, Parquet or Arrow, compressed or not."


@dataclass(eq=False)
class UploadedCorpus:
    file: CorpusFile
    columns: Columns = field(default_factory=lambda: Columns([], None))
    problem: str | None = None  # why it cannot be read at all
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def question(self) -> str | None:
        """What the visitor must answer before the file can be read."""
        return None if self.file.column else self.columns.question


def examined(name: str, data: bytes, by_rows: bool = False) -> UploadedCorpus:
    """With `by_rows`, as Dataset reads it: a conversation or a source file is one document."""
    file = CorpusFile(name, data, wants_chats=by_rows)
    file = replace(file, whole=by_rows and is_code(file))
    with about(name):
        return UploadedCorpus(file, columns_or_question(file))
