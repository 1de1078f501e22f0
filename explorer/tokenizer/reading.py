"""The bytes of a file become a `Document`, or a message that says what is wrong with them."""

import orjson

from explorer.errors import ExplorerError
from explorer.tokenizer import schema
from explorer.tokenizer.document import Config, Document
from explorer.tokenizer.model_schema import read_model
from explorer.tokenizer.settings import list_of, nullable


def read(data: bytes) -> Document:
    """Read a tokenizer file. Raises `ExplorerError` for anything else, and never calls the library."""
    try:
        file = orjson.loads(data)
    except orjson.JSONDecodeError:
        raise ExplorerError("This file is not JSON. Choose a tokenizer.json.") from None
    if not isinstance(file, dict) or "model" not in file:
        raise ExplorerError("This file is JSON, but not a tokenizer. Choose a tokenizer.json.")
    config = _canonical(file)
    return Document(config, extra_keys=tuple(key for key in file if key not in config))


def _canonical(file: Config) -> Config:
    stages = {
        stage: None if file.get(stage) is None else schema.read_component(file[stage], stage, stage)
        for stage in schema.STAGES
    }
    return {
        "version": "1.0",
        "truncation": nullable(schema.truncation)(file.get("truncation"), "truncation"),
        "padding": nullable(schema.padding)(file.get("padding"), "padding"),
        "added_tokens": list_of(schema.added_token)(file.get("added_tokens", []), "added_tokens"),
        **stages,
        "model": read_model(file["model"]),
    }
