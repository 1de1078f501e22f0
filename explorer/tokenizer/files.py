"""A model's files as they were given, and what the user has said that they do not."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.errors import ExplorerError

TOKENIZER_JSON, TOKENIZER_CONFIG, MODEL_CONFIG = "tokenizer.json", "tokenizer_config.json", "config.json"
GENERATION_CONFIG, SPECIAL_TOKENS_MAP = "generation_config.json", "special_tokens_map.json"
ADDED_TOKENS, MERGES = "added_tokens.json", "merges.txt"
CHAT_TEMPLATE, CHAT_TEMPLATE_JSON = "chat_template.jinja", "chat_template.json"
NAMED_TEMPLATES = "additional_chat_templates"  # a folder of NAME.jinja

# Where a model has several, the first is the one that it is run with.
VOCABULARY_FILES = (
    TOKENIZER_JSON,
    "tekken.json",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "spm.model",
    "vocab.json",
    "vocab.txt",
)
CONFIG_FILES = (
    TOKENIZER_CONFIG,
    SPECIAL_TOKENS_MAP,
    ADDED_TOKENS,
    CHAT_TEMPLATE,
    CHAT_TEMPLATE_JSON,
    MODEL_CONFIG,
    GENERATION_CONFIG,
)


UNLISTED_ENCODING = "unlisted"  # for a tiktoken object, which may have changed a known vocabulary's regex


class Answers(NamedTuple):
    """Each counts only for a file that does not say."""

    regex: str | None = None  # a pattern, or one of the names in `patterns.BY_NAME`
    lowercase: bool | None = None


class UnansweredError(ExplorerError):
    """The files cannot be read without one of the `Answers`. Each front words its own way to give it."""

    def __init__(self, cause: str, remedy: str = "", question: Literal["regex", "lowercase"] = "regex") -> None:
        super().__init__(cause, remedy)
        self.question = question


class PipelineInCodeError(ExplorerError):
    """The files hold a vocabulary, and name a class of transformers whose code has the rest."""


@dataclass(frozen=True)
class ModelFiles:
    data: bytes  # the file with the vocabulary; of a GGUF, only the header
    companions: Mapping[str, bytes] = field(default_factory=dict)  # merges.txt and the configs, by their usual names
    file_name: str = ""  # of `data`
    answers: Answers = field(default=Answers())
    encoding: str = ""  # OpenAI's name for it, where several encodings share one file
    repo: str = ""  # on the Hub; transformers treats a few models specially by name
    is_upload: bool = False  # if so, it must stay off the disk
    is_from_transformers: bool = False

    @property
    def size(self) -> int:
        return len(self.data) + sum(map(len, self.companions.values()))

    @property
    def is_for_transformers(self) -> bool:
        """Whether it has a config, from which transformers might build another tokenizer than these files describe."""
        has_config = TOKENIZER_CONFIG in self.companions or MODEL_CONFIG in self.companions
        return has_config and not self.is_from_transformers and not self.encoding

    def digest(self) -> str:
        """Of all that decides the ids. For a file by itself, it is that file's SHA-256."""
        digest = hashlib.sha256(self.data)
        for name, content in sorted(self.companions.items()):
            digest.update(name.encode(errors="replace") + hashlib.sha256(content).digest())
        if self.answers != Answers() or self.encoding:
            digest.update(ascii((*self.answers, self.encoding)).encode())
        return digest.hexdigest()
