"""The bytes of a file become a Spec, or a message that says what is wrong with them. To add a format, list it here."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.tokenizer.formats import format1, lookalikes
from explorer.tokenizer.formats.json_file import JsonObject, RawFile
from explorer.tokenizer.spec import Spec
from explorer.wording import quote


class Format(NamedTuple):
    recognises: Callable[[RawFile], bool]
    read: Callable[[RawFile], Spec]


def _tokenizer_json(version: str, read_json: Callable[[JsonObject], Spec]) -> Format:
    def read_file(file: RawFile) -> Spec:
        spec = read_json(file.json)
        return replace(spec, origin=spec.origin._replace(wrappers=file.wrappers + spec.origin.wrappers))

    return Format(lambda file: _has_model(file.json) and file.json.get("version", "1.0") == version, read_file)


def _read_format2(file: JsonObject) -> Spec:
    from explorer.tokenizer.formats import format2  # few files need it, and every command would wait for it

    return format2.read(file)


# They are asked in turn. A format that is not JSON must come first, since `file.json` refuses anything else.
FORMATS = (_tokenizer_json("1.0", format1.read), _tokenizer_json("2.0", _read_format2))


def read(data: bytes) -> Spec:
    """It never calls the library, so no file can crash it."""
    file = RawFile(data)
    for each in FORMATS:
        if each.recognises(file):
            return each.read(file)
    if not _has_model(file.json):
        raise lookalikes.of_json(file.json)
    raise ExplorerError(
        f'This tokenizer\'s version is {quote(file.json["version"])}, and only "1.0" and "2.0" can be read.',
        "Save it again with tokenizers 0.23 or 1.0.",
    )


def _has_model(value: object) -> bool:
    model = value.get("model") if isinstance(value, dict) else None
    return isinstance(model, dict) and not model.keys().isdisjoint(("vocab", "merges", "type"))
