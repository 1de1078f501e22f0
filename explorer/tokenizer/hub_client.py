"""The requests behind `hub.download`, and what to say when they fail."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from huggingface_hub import constants, errors, get_session, get_token, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import hf_raise_for_status, httpx  # type: ignore[attr-defined]

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.hub import Address, Progress
from explorer.tokenizer.hub_cache import Cache
from explorer.tokenizer.settings import quote

CONNECT_SECONDS = 3


def download(address: Address, anonymous: bool, progress: Progress) -> bytes:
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
            raise ExplorerError(_refusal(error, status, address, anonymous)) from None
        failure = f"The Hub is busy or down (HTTP {status}). Try again in a minute, or use a tokenizer.json file."
    except httpx.HTTPError, TimeoutError, errors.OfflineModeIsEnabled:
        failure = (
            "The Hub cannot be reached (are you offline?), and there is no earlier copy of this tokenizer. "
            "Check the connection, or use a tokenizer.json file or a bundled tokenizer."
        )
    if copy := cache.get(url) or public.get(url) or (None if anonymous else _copy_of_other_programs(address)):
        return copy
    raise ExplorerError(failure)


def _fetch(url: str, headers: dict[str, str], cache: Cache, progress: Progress) -> bytes:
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
        raise ExplorerError(
            f"This model's tokenizer.json is over the limit of {limits.FILE_BYTES // limits.MB} MB. "
            "Choose a smaller tokenizer."
        )


def _copy_of_other_programs(address: Address) -> bytes | None:
    """What transformers and the like have downloaded for this user, private models included."""
    path = try_to_load_from_cache(address.repo, address.file, revision=address.revision)
    return Path(path).read_bytes() if isinstance(path, str) else None


def _refusal(error: Exception, status: int, address: Address, anonymous: bool) -> str:
    get_access = "download its tokenizer.json yourself and upload it" if anonymous else "sign in with hf auth login"
    if isinstance(error, errors.GatedRepoError):
        return f"This model is gated. Accept its terms on its Hub page, then {get_access}."
    if isinstance(error, errors.EntryNotFoundError):
        return (
            f"This model has no {address.file}. Try the model that it is based on, or make one with transformers: "
            "AutoTokenizer.from_pretrained(name).save_pretrained(folder)."
        )
    if isinstance(error, errors.RevisionNotFoundError):
        return f"This model has no branch, tag or commit {quote(address.revision)}. Check the address."
    if isinstance(error, errors.RepositoryNotFoundError) or status == 404:
        return f"The Hub has no public model of this name. Check the spelling; if it is private, {get_access}."
    return f"The Hub refused the download (HTTP {status}). Check the name, or {get_access}."
