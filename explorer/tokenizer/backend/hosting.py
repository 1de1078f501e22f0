"""The worker's side of a job: the backends that this process holds, and the calls made on them."""

import gc
from collections.abc import Callable

from explorer.tokenizer.backend.library import Backend
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats.registry import read

_backends: dict[str, Backend] = {}


def host(key: str, files: ModelFiles) -> None:
    # A vocabulary is up to a million objects that live as long as the process: collections need never visit them.
    gc.disable()
    try:
        _backends[key] = Backend(read(files))
        gc.freeze()
    finally:
        gc.enable()


def call[T](key: str, function: Callable[..., T], *args: object) -> T:
    return function(_backends[key], *args)
