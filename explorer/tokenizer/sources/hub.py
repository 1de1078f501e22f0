"""Downloading a tokenizer.json from the Hugging Face Hub, and what to say when that fails."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from huggingface_hub import constants, errors, get_session, get_token, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import hf_raise_for_status, httpx  # type: ignore[attr-defined]

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.sources.hub_address import Address, DownloadProgress
from explorer.tokenizer.sources.hub_cache import Cache
from explorer.wording import quote

CONNECT_SECONDS = 3


def download(address: Address, anonymous: bool, progress: DownloadProgress) -> bytes:
    if not address.file.endswith(".json"):
        raise ExplorerError(
            f"This is the address of {quote(address.file)}, which is no tokenizer.json.",
            f"For the model's own, give its name: {address.repo}.",
        )
    url = hf_hub_url(address.repo, address.file, revision=address.revision)
    token = None if anonymous or constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    caches = Path(constants.HF_ASSETS_CACHE) / "tokenizer-explorer"
    public = Cache(caches / "public")
    cache = Cache(caches / "signed-in") if token else public
    try:
        return _fetch(url, headers, cache, progress)
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        if status < 500 and status != 429:
            raise _refusal(error, status, address, anonymous) from None
        failure = ExplorerError(f"The Hub is busy or down (HTTP {status}).", "Try again in a minute, or use a file.")
    except httpx.HTTPError, TimeoutError, errors.OfflineModeIsEnabled:
        failure = ExplorerError(
            "The Hub cannot be reached (are you offline?), and there is no earlier copy of this tokenizer.",
            "Check the connection, or use a tokenizer.json file or a bundled tokenizer.",
        )
    if copy := cache.get(url) or public.get(url) or (None if anonymous else _copy_of_other_programs(address)):
        return copy
    raise failure


def _fetch(url: str, headers: dict[str, str], cache: Cache, progress: DownloadProgress) -> bytes:
    """hf_hub_download would retry for minutes when offline, and cannot be stopped at a size."""
    # One deadline for all of it: where a firewall drops packets, each of the Hub's addresses takes its own timeout.
    asker = ThreadPoolExecutor(1)
    answer = asker.submit(_version_and_size, url, headers)
    asker.shutdown(wait=False)
    version, size = answer.result(timeout=constants.HF_HUB_ETAG_TIMEOUT)
    _check_size(size)
    if copy := cache.get(url, version):
        return copy
    data = bytearray()
    timeout = httpx.Timeout(constants.HF_HUB_DOWNLOAD_TIMEOUT, connect=CONNECT_SECONDS)
    with get_session().stream("GET", url, headers=headers, timeout=timeout) as response:
        hf_raise_for_status(response)
        for chunk in response.iter_bytes(chunk_size=limits.MB // 4):
            data += chunk
            _check_size(len(data))
            progress(len(data), max(len(data), size))
    if len(data) < size:
        raise httpx.HTTPError("The download broke off")
    cache.put(url, version, content := bytes(data))
    return content


def _version_and_size(url: str, headers: dict[str, str]) -> tuple[str, int]:
    session = get_session()
    timeout = httpx.Timeout(constants.HF_HUB_ETAG_TIMEOUT, connect=CONNECT_SECONDS)
    request = session.build_request("HEAD", url, headers={**headers, "Accept-Encoding": "identity"}, timeout=timeout)
    for _ in range(session.max_redirects):
        response = session.send(request, follow_redirects=False)
        hf_raise_for_status(response)
        # The redirect to a large file's storage already describes the file.
        if response.next_request is None or "X-Linked-Size" in response.headers:
            break
        request = response.next_request
    version = response.headers.get("X-Linked-Etag") or response.headers.get("ETag")
    size = response.headers.get("X-Linked-Size") or response.headers.get("Content-Length", "")
    if not version or (response.is_success and "text/html" in response.headers.get("Content-Type", "")):
        # A network's sign-in page must not replace the copy that we have.
        raise httpx.HTTPError("The answer is not the Hub's")
    return version, int(size) if size.isdecimal() else 0


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise limits.over_limit("This tokenizer.json", limits.FILE_BYTES, "bytes", "Choose a smaller tokenizer.")


def _copy_of_other_programs(address: Address) -> bytes | None:
    """What transformers and the like have downloaded for this user, private models included."""
    path = try_to_load_from_cache(address.repo, address.file, revision=address.revision)
    return Path(path).read_bytes() if isinstance(path, str) else None


def _refusal(error: Exception, status: int, address: Address, anonymous: bool) -> ExplorerError:
    get_access = "download its tokenizer.json yourself and upload it" if anonymous else "sign in with hf auth login"
    if isinstance(error, errors.GatedRepoError):
        return ExplorerError("This model is gated.", f"Accept its terms on its Hub page, then {get_access}.")
    if isinstance(error, errors.EntryNotFoundError):
        return ExplorerError(
            f"This model has no {address.file}.",
            "Try the model that it is based on, or make one with transformers: "
            "AutoTokenizer.from_pretrained(name).save_pretrained(folder).",
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return ExplorerError(
            f"This model has no branch, tag or commit {quote(address.revision)}.", "Check the address."
        )
    if isinstance(error, errors.RepositoryNotFoundError) or status == 404:
        remedy = f"Check the spelling; if it is private, {get_access}."
        return ExplorerError("The Hub has no public model of this name.", remedy)
    return ExplorerError(f"The Hub refused the download (HTTP {status}).", f"Check the name, or {get_access}.")
