"""Downloading a model's tokenizer files from the Hugging Face Hub, and what to say when that fails."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import quote_plus

import msgspec
from huggingface_hub import constants, errors, get_session, get_token, hf_hub_url, try_to_load_from_cache
from huggingface_hub.utils import hf_raise_for_status, httpx  # type: ignore[attr-defined]
from msgspec import Struct

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import files
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.sources import folders, transfer
from explorer.tokenizer.sources.hub_address import Address, DownloadProgress
from explorer.tokenizer.sources.hub_cache import cache_of
from explorer.wording import quote

_WEIGHTS = (".safetensors", ".bin", ".pt", ".pth", ".onnx", ".h5", ".msgpack", ".md")


class _Listed(Struct):
    rfilename: str


class _Listing(Struct):
    siblings: list[_Listed]


def download(address: Address, anonymous: bool, progress: DownloadProgress) -> ModelFiles:
    """The address of a tokenizer.json stands for the whole model, in whichever format that has its tokenizer."""
    folder, slash, main = address.file.rpartition("/")
    if main.endswith(_WEIGHTS):
        cause = f"This is the address of {quote(address.file)}, which is no tokenizer."
        raise ExplorerError(cause, f"For the model's own, give its name: {address.repo}.")
    remote = _RemoteFolder(address, folder + slash, anonymous)
    is_whole_model = main == files.TOKENIZER_JSON
    data = remote.read(main, progress, may_go_offline=True)
    if data is None and is_whole_model:
        main, data = _other_format(remote, progress)
    if data is None:
        raise remote.trouble or ExplorerError(f"This model has no {quote(address.file)}.", "Check the address.")
    companions = {}
    if is_whole_model or folders.needs_companions(main):
        wanted = folders.companions_of(main, remote.names or [*files.CONFIG_FILES, files.MERGES])
        with ThreadPoolExecutor(len(files.CONFIG_FILES)) as threads:
            found = zip(wanted, threads.map(remote.read, wanted), strict=True)
            companions = {name: content for name, content in found if content is not None}
    return ModelFiles(data, companions, main, repo=address.repo)


def _other_format(remote: _RemoteFolder, progress: DownloadProgress) -> tuple[str, bytes]:
    """A mirror may give no list of files, and so may a Hub that is out of reach. Then the usual names are tried."""
    names = set(remote.names or files.VOCABULARY_FILES) - {files.TOKENIZER_JSON}
    while True:
        try:
            main = folders.vocabulary_file(names)
        except folders.NoVocabularyError as error:
            raise remote.trouble or error from None
        if (data := remote.read(main, progress)) is not None:
            return main, data
        names.remove(main)


class _RemoteFolder:
    """One folder of a repository. Once the Hub is out of reach, it gives earlier copies and asks no more."""

    def __init__(self, address: Address, prefix: str, anonymous: bool) -> None:
        self._address, self._prefix, self._anonymous = address, prefix, anonymous
        token = None if anonymous or constants.HF_HUB_DISABLE_IMPLICIT_TOKEN else get_token()
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._cache = cache_of(is_signed_in=bool(token))
        self.trouble: ExplorerError | None = None

    def _url(self, name: str) -> str:
        return hf_hub_url(self._address.repo, self._prefix + name, revision=self._address.revision)

    def read(
        self, name: str, progress: DownloadProgress = lambda *_: None, may_go_offline: bool = False
    ) -> bytes | None:
        """None if the model has no such file. A config that could not be fetched must not pass for an absent one."""
        if self.trouble:
            return self._earlier_copy(name)
        try:
            return self._fetch(self._url(name), progress)
        except errors.HfHubHTTPError as error:
            status = error.response.status_code
            if status == 404 and not isinstance(error, errors.RepositoryNotFoundError | errors.RevisionNotFoundError):
                self._cache.forget(self._url(name))
                return None
            if status < 500 and status != 429:
                raise _refusal(error, status, self._address, self._anonymous) from None
            failure = ExplorerError(
                f"The Hub is busy or down (HTTP {status}).", "Try again in a minute, or use a file."
            )
        except httpx.HTTPError, TimeoutError, errors.OfflineModeIsEnabled:
            failure = ExplorerError(
                "The Hub cannot be reached (are you offline?), and there is no earlier copy of this tokenizer.",
                "Check the connection, or use a file or a bundled tokenizer.",
            )
        copy = self._earlier_copy(name)
        if may_go_offline:
            self.trouble = failure
        elif copy is None:
            raise failure
        return copy

    def _fetch(self, url: str, progress: DownloadProgress) -> bytes:
        """hf_hub_download would retry for minutes when offline, and cannot be stopped at a size."""
        # One deadline for all of it: where a firewall drops packets, each of the Hub's addresses takes its own timeout.
        asker = ThreadPoolExecutor(1)
        answer = asker.submit(_version_and_size, url, self._headers)
        asker.shutdown(wait=False)
        version, size = answer.result(timeout=constants.HF_HUB_ETAG_TIMEOUT)
        headers = self._headers
        if url.endswith(".gguf"):
            headers, size = headers | {"Range": f"bytes=0-{limits.FILE_BYTES}"}, min(size, limits.FILE_BYTES)
        transfer.check_size(size)
        if (data := self._cache.get(url, version)) is None:
            data = transfer.received(url, headers, progress, size)
            self._cache.put(url, version, data)
        return data

    def _earlier_copy(self, name: str) -> bytes | None:
        """Ours, or else what transformers and the like have downloaded for this user, private models included."""
        if (copy := self._our_copy(self._url(name))) is not None or self._anonymous:
            return copy
        path = try_to_load_from_cache(self._address.repo, self._prefix + name, revision=self._address.revision)
        if not isinstance(path, str):
            return None
        with Path(path).open("rb") as stream:
            return folders.contents(folders.blocks_of(stream))

    def _our_copy(self, url: str) -> bytes | None:
        copy = self._cache.get(url)
        return cache_of(is_signed_in=False).get(url) if copy is None else copy

    @cached_property
    def names(self) -> list[str] | None:
        """Those of its files, if the Hub lists them or once did."""
        repo, revision = self._address.repo, quote_plus(self._address.revision)
        url = f"{self._url('').partition(f'/{repo}/resolve/')[0]}/api/models/{repo}/revision/{revision}"
        paths = None
        with suppress(httpx.HTTPError, msgspec.DecodeError):
            if not self.trouble:
                listing = msgspec.json.decode(transfer.received(url, self._headers, lambda *_: None), type=_Listing)
                paths = [each.rfilename for each in listing.siblings]
                self._cache.put(url, "", "\n".join(paths).encode())
        if paths is None and (copy := self._our_copy(url)):
            paths = copy.decode().split("\n")
        return paths and [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]


def _version_and_size(url: str, headers: dict[str, str]) -> tuple[str, int]:
    session = get_session()
    timeout = httpx.Timeout(constants.HF_HUB_ETAG_TIMEOUT, connect=transfer.CONNECT_SECONDS)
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


def _refusal(error: Exception, status: int, address: Address, anonymous: bool) -> ExplorerError:
    get_access = "download its tokenizer files yourself and upload them" if anonymous else "sign in with hf auth login"
    if isinstance(error, errors.GatedRepoError):
        return ExplorerError("This model is gated.", f"Accept its terms on its Hub page, then {get_access}.")
    if isinstance(error, errors.RevisionNotFoundError):
        return ExplorerError(
            f"This model has no branch, tag or commit {quote(address.revision)}.", "Check the address."
        )
    if isinstance(error, errors.RepositoryNotFoundError):
        remedy = f"Check the spelling; if it is private, {get_access}."
        return ExplorerError("The Hub has no public model of this name.", remedy)
    return ExplorerError(f"The Hub refused the download (HTTP {status}).", f"Check the name, or {get_access}.")
