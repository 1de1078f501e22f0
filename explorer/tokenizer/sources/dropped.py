"""Files that were uploaded together. Those with a config among them are one model; any others stand alone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.sources import folders
from explorer.tokenizer.sources.fetching import from_bytes
from explorer.wording import quoted

type Dropped = tuple[str, bytes]  # a name, and the file
_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.)")  # as in a browser's `tokenizer (1).json`


class DroppedModel(NamedTuple):
    files: ModelFiles
    file_name: str  # as it was uploaded
    unused: list[str]


def _usual_name(file: Dropped) -> str:
    name = _COPY_NUMBER.sub("", file[0])
    return files.CHAT_TEMPLATE if name.startswith("chat_template") and ".jinja" in name else name


def grouped(uploads: Sequence[Dropped]) -> list[list[Dropped]]:
    companions = {name for name in map(_usual_name, uploads) if folders.is_companion(name)}

    def belongs_to_the_model(name: str) -> bool:
        if companions == {files.MERGES}:
            return name == files.MERGES or name.endswith("vocab.json")
        return bool(companions) and not name.endswith((".zip", ".gguf"))

    model = [each for each in uploads if belongs_to_the_model(_usual_name(each))]
    alone = [[each] for each in uploads if not belongs_to_the_model(_usual_name(each))]
    return [model, *alone] if model else alone


def read_group(group: Sequence[Dropped]) -> DroppedModel:
    by_name = {_usual_name(each): each for each in group}
    if len(group) == 1 or all(map(folders.is_companion, by_name)):  # the reader says what a config by itself is
        return DroppedModel(replace(from_bytes(group[0][1]), is_upload=True), group[0][0], [])
    if twice := [name for name, count in Counter(map(_usual_name, group)).items() if count > 1]:
        raise ExplorerError(f"These files hold {quoted(twice)} more than once.", "Drop one model's files at a time.")
    try:
        main = folders.vocabulary_file_among_few(by_name)
    except folders.NoVocabularyError:
        cause = "There is a config among these files, and it is not clear which tokenizer it belongs to."
        raise ExplorerError(cause, "Drop one model's files at a time.") from None
    found = folders.gather(by_name, lambda name: by_name[name][1], main)
    unused = [each[0] for name, each in by_name.items() if name != main and name not in found.companions]
    return DroppedModel(replace(found, is_upload=True), by_name[main][0], unused)
