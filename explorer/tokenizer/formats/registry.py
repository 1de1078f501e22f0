"""A model's files become a Spec, or a message that says what is wrong with them. To add a format, list it here."""

import re
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats import config_files, gguf_header, lookalikes
from explorer.tokenizer.formats.json_file import RawFile
from explorer.tokenizer.spec import Spec
from explorer.wording import quote

# A protocol buffer that opens with a piece: two lengths, the piece, and the tag of its score or its type.
_SENTENCEPIECE = re.compile(rb"\r?\n[\x03-\x7f]\r?\n[\x01-\x78].{1,120}?[\x15\x18]", re.DOTALL)
_TIKTOKEN = re.compile(r"\s*[A-Za-z0-9+/]{2}==[ \t]+\d+\s+[A-Za-z0-9+/=]{4}[ \t]+\d")


class Format(NamedTuple):
    recognises: Callable[[RawFile], object]
    reader: str  # "module:function", imported only when a file needs it


def _is_tokenizer_json(version: str) -> Callable[[RawFile], bool]:
    return lambda file: _has_model(file.json) and file.json.get("version", "1.0") == version


def _has_model(value: object) -> bool:
    model = value.get("model") if isinstance(value, dict) else None
    return isinstance(model, dict) and not model.keys().isdisjoint(("vocab", "merges", "type"))


def _is_vocab_txt(file: RawFile) -> bool:
    lines = re.findall(r"[^\r\n]+", file.head)
    has_one_piece_a_line = len(lines) > 3 and not any(re.search(r"[ \t\0]", line.strip(" \t")) for line in lines)
    return has_one_piece_a_line and not file.head.lstrip().startswith("{") and not lookalikes.of_binary(file.given.data)


def _is_tekken(file: RawFile) -> bool:
    settings = file.json.get("config") if isinstance(file.json, dict) else None
    return isinstance(settings, dict) and "default_vocab_size" in settings


def _is_vocab_json(file: RawFile) -> bool:
    """Any word may be a key, so it is known by its values. In a long one, the reader names those that are no ids."""
    if not isinstance(file.json, dict) or len(file.json) < 2:
        return False
    kinds = set(map(type, file.json.values()))
    return kinds == {int} or (len(file.json) > 200 and kinds.isdisjoint((dict, list)))


# They are asked in turn. Those that are not JSON come first, since `file.json` refuses anything else.
FORMATS = (
    Format(lambda file: file.given.data.startswith(gguf_header.MAGIC), "gguf_model:read"),
    Format(lambda file: _SENTENCEPIECE.match(file.given.data), "sentencepiece_model:read"),
    Format(lambda file: _TIKTOKEN.match(file.head), "tiktoken_ranks:read"),
    Format(_is_vocab_txt, "vocab_files:read_text"),
    Format(_is_tokenizer_json("1.0"), "format1:read_file"),
    Format(_is_tokenizer_json("2.0"), "format2:read_file"),
    Format(_is_tekken, "tekken:read"),
    Format(_is_vocab_json, "vocab_files:read_json"),
)


def read(given: ModelFiles | bytes) -> Spec:
    """It never calls the `tokenizers` library."""
    given = ModelFiles(given) if isinstance(given, bytes) else given
    file = RawFile(given, config_files.read(given.companions))
    for each in FORMATS:
        if each.recognises(file):
            spec: Spec = resolve_name(f"{__package__}.{each.reader}")(file)
            spec = replace(spec, origin=replace(spec.origin, wrappers=file.wrappers + spec.origin.wrappers))
            return config_files.with_config(spec, file.config, given.companions)
    if not _has_model(file.json):
        raise lookalikes.of_json(file.json)
    raise ExplorerError(
        f'This tokenizer\'s version is {quote(file.json["version"])}, and only "1.0" and "2.0" can be read.',
        "Save it again with tokenizers 0.23 or 1.0.",
    )
