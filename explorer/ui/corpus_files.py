"""An uploaded corpus file, and the menu that says how to read it. Compare and Train share these."""

from dataclasses import dataclass, field, replace
from functools import partial
from uuid import uuid4

import streamlit as st

from explorer.corpus import CorpusFile
from explorer.corpus.errors import about
from explorer.corpus.files import Columns, columns_or_question
from explorer.ui.uploads import Upload

FORMATS = "Text, JSON, JSON Lines, CSV, TSV, Parquet or Arrow, compressed or not."
_UNITS = ["One document a line", "One document in all"]


@dataclass(eq=False)
class UploadedCorpus:
    file: CorpusFile
    columns: Columns
    key: str = field(default_factory=lambda: uuid4().hex)

    @property
    def question(self) -> str | None:
        """What the visitor must answer before the file can be read."""
        return None if self.file.column else self.columns.question


def examined(upload: Upload) -> UploadedCorpus:
    file = CorpusFile(upload.name, upload.data)
    with about(upload.name):
        return UploadedCorpus(file, columns_or_question(file))


def how_to_read(uploaded: UploadedCorpus, offer_whole: bool = True) -> None:
    file, columns = uploaded.file, uploaded.columns
    select = partial(st.selectbox, label_visibility="collapsed", width=230)
    if columns.offered:
        shown = file.column or columns.chosen
        index = columns.offered.index(shown) if shown in columns.offered else None
        # A menu that starts empty can be emptied again by Escape, so the answer gets a menu of its own.
        key = f"read-{uploaded.key}-{index is None}"

        def choose() -> None:
            uploaded.file = replace(file, column=st.session_state[key])

        select(
            "Column",
            columns.offered,
            index,
            format_func="Column: {}".format,
            placeholder="Choose the column",
            key=key,
            on_change=choose,
        )
    elif columns.is_plain_text and offer_whole:
        unit = select("Documents", _UNITS, int(file.whole), key=f"read-{uploaded.key}")
        uploaded.file = replace(file, whole=unit == _UNITS[1])
