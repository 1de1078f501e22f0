"""OpenAI's encodings, from where tiktoken gets them."""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from huggingface_hub import errors
from huggingface_hub.utils import httpx  # type: ignore[attr-defined]

from explorer.errors import ExplorerError
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.sources import transfer
from explorer.tokenizer.sources.hub_address import DownloadProgress
from explorer.tokenizer.sources.hub_cache import cache_of

FOLDER_URL = "https://openaipublic.blob.core.windows.net/encodings"
DIGESTS = {
    "r50k_base": "306cd27f03c1a714eca7108e03d66b7dc042abe8c258b44c199a7ed9838dd930",
    "p50k_base": "94b5ca7dff4d00767bc256fdd1b27e5b17361d7b8a5f968547f9f23eb70d2069",
    "cl100k_base": "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
    "o200k_base": "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
}


def download(encoding: str, progress: DownloadProgress) -> ModelFiles:
    """These files never change, so any copy with the right digest will do. tiktoken's own download has no timeout."""
    base = f"{encoding.partition('_')[0]}_base"
    url, cache = f"{FOLDER_URL}/{base}.tiktoken", cache_of(is_signed_in=False)

    def is_right(data: bytes | None) -> bool:
        return hashlib.sha256(data or b"").hexdigest() == DIGESTS[base]

    data = next(filter(is_right, (cache.get(url), _copy_of_tiktoken(url))), None)
    if data is None:
        with suppress(httpx.HTTPError, errors.OfflineModeIsEnabled):
            data = transfer.received(url, {}, progress)
        if data is None or not is_right(data):
            raise ExplorerError(
                "OpenAI's server cannot be reached (are you offline?), and there is no earlier copy of this encoding.",
                f"Check the connection, or load the file {base}.tiktoken.",
            )
        cache.put(url, DIGESTS[base], data)
    return ModelFiles(data, encoding=encoding)


def _copy_of_tiktoken(url: str) -> bytes | None:
    stated = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")
    folder = Path(stated) if stated else Path(tempfile.gettempdir(), "data-gym-cache")
    with suppress(OSError):
        return (folder / hashlib.sha1(url.encode()).hexdigest()).read_bytes()
    return None
