"""Which of a model's files are read, wherever they lie: in a folder, an archive, a repository or an upload."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain
from typing import IO

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.formats import gguf_header
from explorer.wording import quoted

BLOCK_BYTES = limits.MB // 4
_OTHER_NAMES = re.compile(r"[^/]*\.(gguf|tiktoken|model(\.v\w+)?)")
_HAS_NO_TOKENIZER = re.compile(r"(?i).*(mmproj|imatrix|-(?!00001)\d{5}-of-\d{5}).*")
# Files that differ only in this hold one model at several precisions.
_PRECISION = re.compile(r"(?i)(.*/)|[-._](UD-)?([IT]?Q\d\w*|B?FP?(16|32)|MXFP4\w*)|-\d{5}-of-\d{5}")
_NAMED_TEMPLATE = re.compile(rf"{files.NAMED_TEMPLATES}/[^/]+\.jinja")


class NoVocabularyError(ExplorerError):
    pass


def vocabulary_file(names: Collection[str]) -> str:
    """The one that holds the tokenizer."""
    if usual := next((name for name in files.VOCABULARY_FILES if name in names), None):
        return usual
    found = sorted(name for name in names if _OTHER_NAMES.fullmatch(name) and not _HAS_NO_TOKENIZER.fullmatch(name))
    if len({_PRECISION.sub("", name) for name in found}) > 1:
        raise ExplorerError(f"There are several tokenizers here: {quoted(found)}.", "Choose one of these files.")
    if not found:
        raise NoVocabularyError(
            "There is no tokenizer.json here, and no SentencePiece, tiktoken, tekken, GGUF or vocab file.",
            "Load the model that this one is based on, or name the subfolder or file that holds the tokenizer.",
        )
    return found[0]


def is_companion(name: str) -> bool:
    return name in (*files.CONFIG_FILES, files.MERGES) or _NAMED_TEMPLATE.fullmatch(name) is not None


def companions_of(main: str, names: Collection[str]) -> list[str]:
    if main.endswith(".gguf"):  # llama.cpp reads nothing else
        return []
    wanted = [name for name in sorted(names) if is_companion(name)]
    if len(wanted) > limits.MODEL_FILES:
        raise limits.over_limit("This model", limits.MODEL_FILES, "config files", "Load its tokenizer by itself.")
    return [
        name for name in wanted if name != files.MERGES or main not in files.VOCABULARY_FILES or main == "vocab.json"
    ]


def gather(names: Collection[str], read: Callable[[str], bytes], main: str | None = None) -> ModelFiles:
    main = main or vocabulary_file(names)
    data, companions = read(main), {}
    for name in companions_of(main, names):
        companions[name] = read(name)
        if len(data) + sum(map(len, companions.values())) > limits.FILE_BYTES:
            break  # loading refuses them
    return ModelFiles(data, companions, main)


def blocks_of(stream: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(stream.read, BLOCK_BYTES), b"")


def contents(blocks: Iterator[bytes]) -> bytes:
    """A GGUF file's header; or any other file, to just past the limit."""
    data = bytearray(next(blocks, b""))
    if data.startswith(gguf_header.MAGIC):
        return gguf_header.header_of(chain([bytes(data)], blocks))
    while len(data) <= limits.FILE_BYTES and (block := next(blocks, None)) is not None:
        data += block
    return bytes(data)


def vocabulary_file_among_few(names: Collection[str]) -> str:
    """Among files that someone picked, the only one that is no config is the tokenizer, whatever it is called."""
    others = [name for name in names if not is_companion(name)]
    return others[0] if len(others) == 1 else vocabulary_file(names)


def needs_companions(name: str) -> bool:
    """Whether a file that is named by itself is still read with those beside it."""
    return name in ("vocab.json", "vocab.txt")
