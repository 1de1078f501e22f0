"""The menu that says how to read an uploaded corpus file. Compare and Train share it."""

from dataclasses import replace
from functools import partial

from explorer.ui.controls import Setting, menu
from explorer.ui.uploaded_corpus import UploadedCorpus

_UNITS = {False: "One document a line", True: "One document in all"}


def how_to_read(uploaded: UploadedCorpus, offer_whole: bool = True) -> None:
    def read_column(column: str) -> None:
        uploaded.file = replace(uploaded.file, column=column)

    def read_whole(whole: bool) -> None:
        uploaded.file = replace(uploaded.file, whole=whole)

    columns, name = uploaded.columns, f"read-{uploaded.key}"
    small_menu = partial(menu, label_visibility="collapsed", width=230)
    if columns.offered:
        column = Setting(name, uploaded.file.column or columns.chosen or "", read_column)
        small_menu("Column", columns.offered, column, format_func="Column: {}".format, placeholder="Choose the column")
    elif columns.is_plain_text and offer_whole:
        small_menu("Documents", _UNITS, Setting(name, uploaded.file.whole, read_whole))
