"""The bytes of a file become a `Document`, or a message that says what is wrong with them."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import format1, format2, lookalikes, unwrapping
from explorer.tokenizer.document import Document
from explorer.tokenizer.settings import quote


def read(data: bytes) -> Document:
    """Read a tokenizer file. Raises `ExplorerError` for anything else, and never calls the library."""
    if len(data) > limits.FILE_BYTES:
        raise ExplorerError(
            lookalikes.describe_binary(data)
            or f"This file is over the limit of {limits.FILE_BYTES // limits.MB} MB. Choose a smaller tokenizer.json."
        )
    with _collector_paused():
        return _read(data)


def _read(data: bytes) -> Document:
    file, wrappers = unwrapping.parse(data)
    model = file.get("model") if isinstance(file, dict) else None
    if not isinstance(model, dict) or model.keys().isdisjoint(("vocab", "merges", "type")):
        raise ExplorerError(lookalikes.describe_json(file))

    version = file.get("version", "1.0")
    if version == "1.0":
        config, own_keys = format1.canonical(file), frozenset[str]()
    elif version == "2.0":
        config, own_keys = format2.translate(file), format2.NEW_KEYS
    else:
        raise ExplorerError(
            f'This tokenizer\'s version is {quote(version)}, and only the formats "1.0" and "2.0" can be read. '
            "Save it again with tokenizers 0.23 or 1.0."
        )
    extra_keys = tuple(key for key in file if key not in config and key not in own_keys)
    return Document(config, version, extra_keys, wrappers + format1.outdated_spellings(file))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Each merge is a new list, and the garbage collector would scan them all again and again for cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
