"""One file over HTTP, within the limits of time and size."""

from collections.abc import Iterator

from huggingface_hub import constants, get_session
from huggingface_hub.utils import hf_raise_for_status, httpx  # type: ignore[attr-defined]

from explorer import limits
from explorer.tokenizer.sources import folders
from explorer.tokenizer.sources.hub_address import DownloadProgress

CONNECT_SECONDS = 3


def received(url: str, headers: dict[str, str], progress: DownloadProgress, size: int = 0) -> bytes:
    """The connection is closed as soon as a GGUF file's header is there. `size` is what to expect, if it is known."""

    def blocks(response: httpx.Response) -> Iterator[bytes]:
        done = 0
        for block in response.iter_bytes(chunk_size=folders.BLOCK_BYTES):
            done += len(block)
            progress(done, max(done, size))
            yield block
        if done < size:
            raise httpx.HTTPError("The download broke off")

    timeout = httpx.Timeout(constants.HF_HUB_DOWNLOAD_TIMEOUT, connect=CONNECT_SECONDS)
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        hf_raise_for_status(response)
        data = folders.contents(blocks(response))
    check_size(len(data))
    return data


def check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise limits.over_limit("This file", limits.FILE_BYTES, "bytes", "Is it a model's weights?")
