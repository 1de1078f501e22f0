"""Runs in workers: the tokenizer.json that transformers' AutoTokenizer builds from a model's files.

It gets copies in a folder of their own, with configs cut down to settings that can name neither a file nor any code.
"""

import json
import re
import sys
import tempfile
from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats import gguf_header
from explorer.tokenizer.formats.config_files import parsed
from explorer.wording import clipped, printable, quote

_CLASS_NAME = re.compile(r"(?!Auto)\w*(Tokenizer(Fast)?|Backend)", re.ASCII)
# transformers would open these, and nothing takes their place. It replaces the other `_file` settings itself.
_FILES_IN_THE_CONFIG = ("vocab", "merges", "gguf_file", "init_inputs", "fast_tokenizer_files", "tokenizer_object")
_MAY_NAME_A_FILE = re.compile(r"file|path|dir|vocab|merges|spm|kwargs|remote")
_WORDS = re.compile(
    r"\w+_tokens?|added_tokens_decoder|tokenizer_class|\w+_side|errors|language|task|(src|tgt)_lang|prepend_scheme|replacement"
)
_MEMORY = Path("/dev/shm")
_MODEL_KEYS = ("model_type", "model_name", "tokenizer_class", "transformers_version")


def built_by_transformers(given: ModelFiles) -> tuple[bytes, dict[str, str]]:
    """With it, the token in each role, since a class has defaults for those that the config leaves out."""
    copies = _copies(given)
    sys.modules.setdefault("torch", None)  # type: ignore[arg-type]  # where it is installed, it takes seconds to import
    from huggingface_hub import constants
    from transformers import AutoTokenizer

    constants.HF_HUB_OFFLINE = True
    folder = Path(given.repo or "model")  # transformers knows a few models by name
    with ExitStack() as held:
        held.enter_context(chdir(held.enter_context(tempfile.TemporaryDirectory())))
        try:
            folder.mkdir(parents=True)
            for name, data in copies.items():
                _place(folder / name, data, given.is_upload, held)
            options = {"trust_remote_code": False, "local_files_only": True, "mistral_format": False}
            tokenizer = AutoTokenizer.from_pretrained(folder.as_posix(), **options)
            return _pipeline_of(tokenizer), tokenizer.special_tokens_map
        except ExplorerError, MemoryError:
            raise
        except BaseException as error:  # a Rust panic is not an Exception
            reason = printable(clipped(str(error).strip().partition("\n")[0], 120))
            raise ExplorerError(f"transformers cannot load these files ({reason or type(error).__name__}).") from None


def _place(path: Path, data: bytes, is_upload: bool, held: ExitStack) -> None:
    """An upload becomes a link to a nameless file in memory, which goes with the worker even if that is killed."""
    if not is_upload:
        path.write_bytes(data)
        return
    if sys.platform != "linux" or not _MEMORY.is_dir():
        cause = "transformers reads only from a disk on this system, and uploads are kept off the disk."
        raise ExplorerError(cause, "Name the model's folder when you start the app.")
    in_memory = held.enter_context(tempfile.TemporaryFile(dir=_MEMORY))  # noqa: SIM115 - the stack closes it
    in_memory.write(data)
    in_memory.flush()
    path.symlink_to(f"/proc/self/fd/{in_memory.fileno()}")


def _copies(given: ModelFiles) -> dict[str, bytes]:
    if given.data.startswith(gguf_header.MAGIC):
        raise ExplorerError("transformers needs a whole GGUF file, and only its header was read.")
    name = given.file_name
    if name not in files.VOCABULARY_FILES:
        name = files.TOKENIZER_JSON if given.data.lstrip().startswith(b"{") else "tokenizer.model"
    companions = given.companions
    model = {key: value for key, value in parsed(companions, files.MODEL_CONFIG).items() if key in _MODEL_KEYS}
    documents = {files.MODEL_CONFIG: _harmless(model, kept=_MODEL_KEYS)}
    documents |= {
        each: _harmless(parsed(companions, each)) for each in (files.TOKENIZER_CONFIG, files.SPECIAL_TOKENS_MAP)
    }
    documents[files.ADDED_TOKENS] = parsed(companions, files.ADDED_TOKENS)
    copies = {each: json.dumps(document).encode() for each, document in documents.items() if each in companions}
    return {name: given.data} | copies | {each: data for each, data in companions.items() if each == files.MERGES}


def _harmless(settings: dict[str, Any], kept: tuple[str, ...] = ()) -> dict[str, Any]:
    code, name = settings.get("auto_map"), settings.get("tokenizer_class")
    if code and (not isinstance(code, dict) or code.get("AutoTokenizer")):
        raise ExplorerError("Its config names the model's own code, which is never run.")
    if name is not None and not (isinstance(name, str) and _CLASS_NAME.fullmatch(name)):
        raise ExplorerError(f"Its config names the class {quote(name)}, which is no tokenizer of transformers.")
    if named := next((key for key in _FILES_IN_THE_CONFIG if settings.get(key)), None):
        raise ExplorerError(
            f"Its config has the setting {quote(named)}, which would have transformers open other files."
        )

    def is_harmless(key: str, value: Any) -> bool:
        if key in kept:
            return isinstance(value, str)
        return not _MAY_NAME_A_FILE.search(key) and (
            isinstance(value, int | float | None) or bool(_WORDS.fullmatch(key))
        )

    return {key: value for key, value in settings.items() if is_harmless(key, value)}


def _pipeline_of(tokenizer: Any) -> bytes:
    in_python = ExplorerError(
        f"transformers runs {type(tokenizer).__name__} in Python, and has no pipeline to show for it."
    )
    library = getattr(tokenizer, "backend_tokenizer", None)
    if library is None:
        raise in_python
    data: bytes = library.to_str().encode()
    # A class can also do some of its work around the pipeline, as it does for split_special_tokens.
    sample = " ".join(["One  two\n", *tokenizer.all_special_tokens[:3]])
    if tokenizer.split_special_tokens or tokenizer(sample)["input_ids"] != library.encode(sample).ids:
        raise in_python
    return data
