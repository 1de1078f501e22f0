"""Names and web addresses on the Hugging Face Hub, and OpenAI's names. Nothing here asks a server."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from explorer.errors import ExplorerError
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.wording import quote

DownloadProgress = Callable[[int, int], None]  # bytes done, and in all

_WORD = r"\w(?:[\w.-]{0,94}\w)?"
_REPO = rf"(?P<repo>{_WORD}(?:/{_WORD})?)"
_NAME = re.compile(_REPO, re.ASCII)
_URL = re.compile(
    rf"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/(?!datasets/|spaces/){_REPO}"
    rf"(?:/(?P<view>tree|blob|resolve|raw)/(?P<revision>refs/pr/\d+|{_WORD})(?P<path>(?:/{_WORD})*))?/?(?:[?#].*)?",
    re.ASCII,
)
FILE_ENDINGS = (".json", ".txt", ".model", ".git", ".gguf", ".tiktoken", ".zip")
_ENCODINGS = ("r50k_base", "p50k_base", "p50k_edit", "cl100k_base", "o200k_base", "o200k_harmony")
_OPENAI = "tiktoken:"


@dataclass(frozen=True)
class Address:
    repo: str
    revision: str = "main"
    file: str = TOKENIZER_JSON

    @property
    def name(self) -> str:
        """What to call its tokenizer: `owner/model`, with whatever tells it from the model's usual one."""
        file = f"/{self.file}".removesuffix(f"/{TOKENIZER_JSON}").removesuffix(".json").lstrip("/")
        revision = "" if self.revision == "main" else f"@{self.revision[:12]}"
        return f"{self.repo}{revision} {file}".strip()

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(self.repo.rpartition("/")[0] + "/")

    def __str__(self) -> str:
        """The shortest spelling that cannot be taken for the name of a file."""
        if (self.revision, self.file) != ("main", TOKENIZER_JSON):
            return f"hf.co/{self.repo}/blob/{self.revision}/{self.file}"
        return self.repo if "/" in self.repo else f"hf.co/{self.repo}"


@dataclass(frozen=True)
class EncodingName:
    """One of OpenAI's encodings, under the name by which it was asked for."""

    name: str
    encoding: str

    @property
    def short_name(self) -> str:
        return self.name

    def __str__(self) -> str:
        return _OPENAI + self.name


def _encoding_named(name: str) -> EncodingName | None:
    if name in _ENCODINGS:
        return EncodingName(name, name)
    if name == "gpt2" or not re.fullmatch(r"[\w.:-]{1,96}", name, re.ASCII) or name.endswith(FILE_ENDINGS):
        return None  # gpt2 is a model on the Hub too, and has its config there
    from tiktoken import encoding_name_for_model

    try:
        encoding = encoding_name_for_model(name).replace("gpt2", "r50k_base")
    except KeyError:
        return None
    return EncodingName(name, encoding) if encoding in _ENCODINGS else None


def _parse(text: str) -> Address | EncodingName | None:
    text = text.strip()
    if encoding := _encoding_named(text.removeprefix(_OPENAI)):
        return encoding
    if url := _URL.fullmatch(unquote(text)):
        path = (url["path"] or "").split("/")[1:]
        is_folder = url["view"] == "tree" or not path
        address = Address(
            url["repo"], url["revision"] or "main", "/".join([*path, TOKENIZER_JSON] if is_folder else path)
        )
    elif _NAME.fullmatch(text):
        address = Address(text)
    else:
        return None
    is_valid = not (".." in address.repo or "--" in address.repo or address.repo.lower().endswith(FILE_ENDINGS))
    return address if is_valid else None


def is_hub_name(text: str) -> bool:
    """Whether `text` has the form of a model's name or web address."""
    return _parse(text) is not None


def is_full_name(text: str) -> bool:
    """Whether it is a name that no upload can have."""
    return ("/" in text or text.startswith(_OPENAI)) and is_hub_name(text)


def address_of(name: str) -> Address | EncodingName:
    address = _parse(name)
    if address is None:
        raise ExplorerError(f"{quote(name)} is not the name of a Hub model.", "Write it like openai-community/gpt2.")
    return address
