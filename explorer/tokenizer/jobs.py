"""The worker's side of a job: the engines that this process holds, and the calls made on them."""

import gc
from collections.abc import Callable
from typing import Any

from explorer.tokenizer.engine import Engine, library_failure_as
from explorer.tokenizer.reading import read

_engines: dict[str, Engine] = {}


def load(key: str, data: bytes) -> None:
    # A vocabulary is up to a million objects that live as long as the process: collections need never visit them.
    gc.disable()
    try:
        _engines[key] = Engine(read(data))
        gc.freeze()
    finally:
        gc.enable()


def call[T](key: str, function: Callable[..., T], *args: Any) -> T:
    engine = _engines[key]
    with library_failure_as(lambda message: engine.describe_crash("pipeline", message)):
        return function(engine, *args)
