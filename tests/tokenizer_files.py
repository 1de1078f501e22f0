"""Tokenizer files for tests: real ones, and small ones written on the spot."""

import json
import os
from functools import cache, partial
from pathlib import Path

import pytest
import tokenizers
from huggingface_hub import constants, hf_hub_download

from explorer.paths import FIXTURES
from explorer.tokenizer.sources.bundled import catalog

# hf_hub_download also waits this long to connect, and overflows where the environment asks for weeks or more.
constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, 3600)

BUNDLED = list(catalog())
HUB = {
    "gpt2": "openai-community/gpt2",
    "bert": "google-bert/bert-base-uncased",
    "t5": "google-t5/t5-small",
    "xlmr": "FacebookAI/xlm-roberta-base",
    "roberta": "FacebookAI/roberta-base",
    "smollm2": "HuggingFaceTB/SmolLM2-135M-Instruct",
    "minilm": "sentence-transformers/all-MiniLM-L6-v2",
}
# Any folder of further tokenizers. Files under `broken` may kill the library, so only our workers may open them.
EXTRA = Path(os.environ["EXPLORER_TEST_TOKENIZERS"]) if "EXPLORER_TEST_TOKENIZERS" in os.environ else None


def bundled_path(name):
    return FIXTURES / "tokenizers" / f"{name}.json"


@cache
def hub_path(short_name):
    return Path(hf_hub_download(HUB[short_name], "tokenizer.json"))


def extra_cases(folder):
    """(path, text) for each case that a subfolder of the extra folder lists in CASES.jsonl."""
    listing = EXTRA / folder / "CASES.jsonl" if EXTRA else None
    lines = listing.read_text("utf-8").splitlines() if listing and listing.exists() else []
    cases = map(json.loads, lines)
    return [pytest.param(listing.parent / case["file"], case["text"], id=case["file"]) for case in cases]


@cache
def _library_loads(path):
    try:
        tokenizers.Tokenizer.from_file(str(path))
    except Exception:
        return False
    return True


def real_files():
    """Parameters whose values are functions that return a path, so that nothing is downloaded before it is needed."""
    extra = [
        path
        for path in (sorted(EXTRA.rglob("*.json")) if EXTRA else [])
        if not {"broken", "edge", "examples"} & set(path.relative_to(EXTRA).parts) and _library_loads(path)
    ]
    return [
        *(pytest.param(partial(bundled_path, name), id=name) for name in BUNDLED),
        *(pytest.param(partial(hub_path, name), id=name, marks=pytest.mark.hub) for name in HUB),
        *(pytest.param(partial(Path, path), id=path.stem, marks=pytest.mark.slow) for path in extra),
    ]


def reference(source):
    """The plain library on a path or a file's bytes, without padding, truncation or dropout."""
    library = tokenizers.Tokenizer.from_buffer(source if isinstance(source, bytes) else Path(source).read_bytes())
    library.no_padding()
    library.no_truncation()
    if isinstance(library.model, tokenizers.models.BPE):
        library.model.dropout = None
    return library


def library_ids(library, *args, **options):
    """The library's ids, or None where it raises for want of an unknown token."""
    try:
        return library.encode(*args, **options).ids
    except Exception as error:
        assert "unk" in str(error).lower()
        return None


def bpe(pieces, merges=(), **settings):
    vocab = {piece: index for index, piece in enumerate(pieces)}
    return {"type": "BPE", "vocab": vocab, "merges": [list(merge) for merge in merges], **settings}


def added(content, token_id=0, **flags):
    defaults = {"single_word": False, "lstrip": False, "rstrip": False, "normalized": False, "special": True}
    return {"id": token_id, "content": content, **defaults, **flags}


def tokenizer_file(model, **stages):
    """The bytes of a tokenizer.json with this model and these top-level keys."""
    return json.dumps({"version": "1.0", "added_tokens": [], "model": model, **stages}).encode()


# The regex backtracks through each run of letters, though never as far as the library's own limit.
SLOW_REGEX_FILE = tokenizer_file(
    bpe("ab"),
    pre_tokenizer={"type": "Split", "pattern": {"Regex": "(a|aa)+$"}, "behavior": "Isolated", "invert": False},
)
SLOW_REGEX_TEXT = ("a" * 24 + "b") * 16_000
