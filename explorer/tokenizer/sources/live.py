"""A tokenizer that a program has already loaded, written back into the files that it stands for."""

import base64
import json
from typing import Any

from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import UNLISTED_ENCODING, Answers, ModelFiles


def files_of(source: Any) -> ModelFiles:
    if hasattr(source, "serialized_model_proto"):
        return ModelFiles(source.serialized_model_proto())
    if hasattr(source, "_mergeable_ranks"):
        return _of_tiktoken(source)
    library = getattr(source, "backend_tokenizer", source)
    if not hasattr(library, "to_str"):
        raise ExplorerError(
            f"A {type(source).__name__} cannot be loaded.",
            "Give a path, bytes, a Hub or bundled name, or a tokenizer of tokenizers, sentencepiece or tiktoken, or a "
            "fast one from transformers.",
        )
    try:
        data = library.to_str().encode()
    except Exception as error:
        raise ExplorerError(f"This tokenizer cannot be saved as a tokenizer.json: {error}") from None
    if library is source:
        return ModelFiles(data)
    settings = source.special_tokens_map | {
        name: getattr(source, name) for name in ("model_max_length", "chat_template")
    }
    return ModelFiles(data, {files.TOKENIZER_CONFIG: json.dumps(settings).encode()}, is_from_transformers=True)


def _of_tiktoken(encoding: Any) -> ModelFiles:
    """tiktoken's README has people read these three private fields, to extend an encoding."""
    ranks = sorted(encoding._mergeable_ranks.items(), key=lambda entry: entry[1])
    data = b"".join(b"%s %d\n" % (base64.b64encode(piece), rank) for piece, rank in ranks)
    table = {str(each): {"content": name, "special": True} for name, each in encoding._special_tokens.items()}
    settings = json.dumps({"added_tokens_decoder": table}).encode()
    answers = Answers(regex=encoding._pat_str)
    return ModelFiles(data, {files.TOKENIZER_CONFIG: settings}, answers=answers, encoding=UNLISTED_ENCODING)
