"""Names and web addresses on the Hugging Face Hub. Nothing here asks a server."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import unquote

from explorer.errors import ExplorerError
from explorer.wording import quote

WELL_KNOWN = {
    "openai-community/gpt2": "GPT-2",
    "google-bert/bert-base-uncased": "BERT",
    "google-t5/t5-small": "T5",
    "FacebookAI/xlm-roberta-base": "XLM-RoBERTa",
    "FacebookAI/roberta-base": "RoBERTa",
    "HuggingFaceTB/SmolLM2-135M-Instruct": "SmolLM2",
    "sentence-transformers/all-MiniLM-L6-v2": "MiniLM",
}

USUAL_FILE = "tokenizer.json"

DownloadProgress = Callable[[int, int], None]  # bytes done, and in all

_WORD = r"\w(?:[\w.-]{0,94}\w)?"
_REPO = rf"(?P<repo>{_WORD}(?:/{_WORD})?)"
_NAME = re.compile(_REPO, re.ASCII)
_URL = re.compile(
    rf"(?:https?://)?(?:www\.)?(?:huggingface|hf)\.co/(?!datasets/|spaces/){_REPO}"
    rf"(?:/(?P<view>tree|blob|resolve|raw)/(?P<revision>refs/pr/\d+|{_WORD})(?P<path>(?:/{_WORD})*))?/?(?:[?#].*)?",
    re.ASCII,
)
_FILE_ENDINGS = (".json", ".txt", ".model", ".git")


@dataclass(frozen=True)
class Address:
    repo: str
    revision: str = "main"
    file: str = USUAL_FILE

    @property
    def name(self) -> str:
        """What to call its tokenizer: `owner/model`, with whatever tells it from the model's usual one."""
        file = f"/{self.file}".removesuffix(f"/{USUAL_FILE}").removesuffix(".json").lstrip("/")
        revision = "" if self.revision == "main" else f"@{self.revision[:12]}"
        return f"{self.repo}{revision} {file}".strip()

    @property
    def short_name(self) -> str:
        return self.name.removeprefix(self.repo.rpartition("/")[0] + "/")

    def __str__(self) -> str:
        """The shortest spelling that cannot be taken for the name of a file."""
        if (self.revision, self.file) != ("main", USUAL_FILE):
            return f"hf.co/{self.repo}/blob/{self.revision}/{self.file}"
        return self.repo if "/" in self.repo else f"hf.co/{self.repo}"


def _parse(text: str) -> Address | None:
    text = text.strip()
    if url := _URL.fullmatch(unquote(text)):
        path = (url["path"] or "").split("/")[1:]
        is_folder = url["view"] == "tree" or not path
        address = Address(url["repo"], url["revision"] or "main", "/".join([*path, USUAL_FILE] if is_folder else path))
    elif _NAME.fullmatch(text):
        address = Address(text)
    else:
        return None
    is_valid = not (".." in address.repo or "--" in address.repo or address.repo.lower().endswith(_FILE_ENDINGS))
    return address if is_valid else None


def is_hub_name(text: str) -> bool:
    """Whether `text` has the form of a model's name or web address."""
    return _parse(text) is not None


def address_of(name: str) -> Address:
    address = _parse(name)
    if address is None:
        raise ExplorerError(f"{quote(name)} is not the name of a Hub model.", "Write it like openai-community/gpt2.")
    return address
