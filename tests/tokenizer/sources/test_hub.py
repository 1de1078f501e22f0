"""Downloads, against a mock Hub on loopback."""

import hashlib

import pytest
from huggingface_hub import constants

import explorer
from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.formats.registry import read
from explorer.tokenizer.sources import fetching, hub_cache, openai, transfer
from explorer.tokenizer.sources.gallery import gallery
from explorer.tokenizer.sources.hub_address import address_of, is_hub_name
from tests.mock_hub import CONTENT, TOKEN, mock_hub
from tests.model_files import as_bytes, byte_level_gguf, llama_like_model, tiktoken_file
from tests.outcomes import refused_with
from tests.tokenizer_files import bundled_path


@pytest.fixture
def server(monkeypatch, tmp_path):
    with mock_hub() as server:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", TOKEN)
        yield server


def download(name, **options):
    return fetching.download(address_of(name), **options).data


def go_offline(server):
    server.shutdown()
    server.server_close()


def failure(name, anonymous=True):
    with pytest.raises(ExplorerError) as caught:
        download(name, anonymous=anonymous)
    return str(caught.value)


def methods(server):
    return [method for method, path, _ in server.requests if path.endswith("/tokenizer.json")]


def test_a_download_reports_progress_and_is_fetched_again_only_when_changed(server):
    steps = []
    assert download("org/open", anonymous=True, progress=lambda *step: steps.append(step)) == CONTENT
    assert len(steps) > 1 and steps == sorted(steps) and steps[-1] == (len(CONTENT), len(CONTENT))
    assert download("org/open", anonymous=True) == CONTENT
    assert methods(server) == ["HEAD", "GET", "HEAD"]
    server.content = b"new"
    assert download("org/open", anonymous=True) == b"new"
    go_offline(server)
    assert download("org/open", anonymous=True) == b"new"


def test_a_renamed_model_is_followed(server):
    assert download("org/renamed", anonymous=True) == CONTENT


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("gated", "gated"),
        ("missing", "no public model"),
        ("private", "no public model"),
        ("weights-only", "no tokenizer.json here"),
        ("forbidden", "HTTP 403"),
        ("busy", "busy or down"),
        ("breaks", "cannot be reached"),
        ("portal", "cannot be reached"),
    ],
)
def test_each_failure_has_its_message(server, model, words):
    assert words in failure(f"org/{model}")
    assert all(token is None for _, _, token in server.requests)


@pytest.mark.parametrize("trouble", ["busy", "portal"])
def test_an_earlier_copy_stands_in_for_a_hub_in_trouble(server, trouble):
    download("org/open", anonymous=True)
    server.override = trouble
    assert download("org/open", anonymous=True) == CONTENT


def test_a_silent_hub_is_given_up(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.2)
    server.shutdown()  # It still listens, but never answers.
    assert "cannot be reached" in failure("org/open")


def test_offline_mode_sends_nothing(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "offline" in failure("org/open")
    assert server.requests == []


def test_size_is_checked_before_the_download_and_during_it(server, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", len(CONTENT) - 1)
    assert all("over the limit" in failure(f"org/{model}") for model in ("huge", "open", "renamed"))
    assert "GET" not in methods(server)
    assert "over the limit" in failure("org/unsized")


def test_visitors_never_see_what_the_host_downloaded(server, tmp_path):
    assert download("org/private", anonymous=False) == CONTENT
    assert "no public model" in failure("org/private")
    model = tmp_path / "hub" / "models--org--secret"
    for path, content in {"refs/main": b"abc", "snapshots/abc/tokenizer.json": b"secret"}.items():
        (model / path).parent.mkdir(parents=True)
        (model / path).write_bytes(content)
    go_offline(server)
    assert download("org/private", anonymous=False) == CONTENT
    assert download("org/secret", anonymous=False) == b"secret"
    assert "offline" in failure("org/private") and "offline" in failure("org/secret")


def test_the_cache_is_bounded(server, monkeypatch, tmp_path):
    monkeypatch.setattr(hub_cache, "CACHE_BYTES", 3 * len(CONTENT))
    for number in range(6):
        download(f"org/model{number}", anonymous=True)
    assert sum(path.is_file() for path in (tmp_path / "assets").rglob("*")) == 3


def test_a_cache_that_cannot_be_written_does_not_stop_a_download(server, tmp_path):
    (tmp_path / "assets").touch()
    assert download("org/open", anonymous=True) == CONTENT


@pytest.mark.parametrize(
    ("address", "path"),
    [
        (" org/open\n", "main/tokenizer.json"),
        ("huggingface.co/org/open/", "main/tokenizer.json"),
        ("https://huggingface.co/org/open?library=transformers", "main/tokenizer.json"),
        ("https://hf.co/org/open/blob/v1.2/tokenizer.json#L3", "v1.2/tokenizer.json"),
        ("https://huggingface.co/org/open/blob/main/other.json", "main/other.json"),
        ("https://huggingface.co/org/open/tree/main/tokenizer_2", "main/tokenizer_2/tokenizer.json"),
        ("https://huggingface.co/org/open/tree/refs%2Fpr%2F3", "refs%2Fpr%2F3/tokenizer.json"),
    ],
)
def test_a_pasted_address_is_a_name(server, address, path):
    assert is_hub_name(address)
    download(address, anonymous=True)
    assert server.requests[0][1] == f"/org/open/resolve/{path}"
    assert address_of(str(address_of(address))) == address_of(address)


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("gpt2", "gpt2"),
        ("https://huggingface.co/org/open/tree/main", "open"),
        ("https://huggingface.co/org/open/blob/main/tokenizer.json?download=true", "open"),
        ("https://huggingface.co/org/open/blob/v2/second/other.json", "open@v2 second/other"),
        ("https://huggingface.co/org/open/blob/main/old_tokenizer.json", "open old_tokenizer"),
    ],
)
def test_a_tokenizer_is_named_after_its_model(address, name):
    assert address_of(address).short_name == name


def test_the_address_of_another_kind_of_file_loads_nothing_in_its_place(server):
    assert "give its name: org/open" in failure("https://huggingface.co/org/open/blob/main/model.safetensors")
    assert server.requests == []


@pytest.mark.parametrize(
    "text",
    [
        *["", "/tmp/a", "../a", "a/..", "./a", "~/a", r"C:\a", "a/b/c", "a b", "a--b/c", "tokenizer.json", "a/b.json"],
        *["file:///a", "https://example.invalid/a/b", "https://huggingface.co.example.invalid/a/b"],
        *["https://huggingface.co/datasets/a/b", "https://huggingface.co/a/b/tree/main/%2e%2e/c"],
    ],
)
def test_paths_and_other_sites_are_not_names(server, text):
    assert not is_hub_name(text)
    assert "not the name of a Hub model" in failure(text)
    assert server.requests == []


DEMO = bundled_path("demo-bpe").read_bytes()
CONFIG = as_bytes({"eos_token": "<|endoftext|>", "pad_token": "<new>"})


@pytest.mark.parametrize("model", ["listed", "unlisted"])
@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer.model"])
def test_a_repository_is_read_whole_and_again_offline(server, model, name):
    data = DEMO if name == "tokenizer.json" else llama_like_model()
    server.models[model] = {name: data, "tokenizer_config.json": CONFIG, "chat_template.jinja": b"{{ messages }}"}
    online = explorer.load(f"org/{model}")
    assert (list(online.outline.facts.pad.values()), online.outline.facts.chat_templates) == (["<new>"], ("default",))
    go_offline(server)
    assert explorer.load(f"org/{model}") == online


def test_a_config_that_cannot_be_fetched_is_not_taken_for_one_that_is_absent(server, monkeypatch):
    server.models["listed"] = {"tokenizer.json": DEMO, "tokenizer_config.json": CONFIG}
    received = transfer.received

    def fails_after_the_first_file(url, *others):
        data = received(url, *others)
        server.override = "busy"
        return data

    monkeypatch.setattr(transfer, "received", fails_after_the_first_file)
    assert "busy or down" in failure("org/listed")


def test_a_copy_that_holds_only_the_tokenizer_json_opens_offline(server, tmp_path):
    """Release 0.1.0 stored just that file, under these digests of its address and its version."""
    names = (
        hashlib.sha256(each.encode()).hexdigest()[:32]
        for each in (f"{server.endpoint}/org/old/resolve/main/tokenizer.json", "1")
    )
    (folder := tmp_path / "assets" / "tokenizer-explorer" / "public").mkdir(parents=True)
    (folder / "-".join(names)).write_bytes(DEMO)
    go_offline(server)
    assert explorer.load("org/old").data == DEMO


def test_of_a_gguf_only_the_header_is_fetched_whatever_its_size(server, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 2 * limits.MB)
    model = byte_level_gguf() + bytes(30 * limits.MB)
    server.models["quantized"] = {
        "m-Q4_K_M.gguf": model,
        "m-F16.gguf": model,
        "mmproj-F16.gguf": b"",
        "config.json": b"{}",
    }
    for name in ("org/quantized", "https://huggingface.co/org/quantized/blob/main/m-Q4_K_M.gguf"):
        steps = []
        header = download(name, anonymous=True, progress=lambda done, _, steps=steps: steps.append(done))
        assert len(read(header).vocab) == 4000 and max(steps) < limits.MB
    server.models["quantized"]["other-Q4_0.gguf"] = model
    assert "several tokenizers here" in failure("org/quantized")


def test_an_openai_encoding_is_downloaded_once_and_only_if_it_is_the_right_file(server, monkeypatch, tmp_path):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(openai, "FOLDER_URL", f"{server.endpoint}/org/openai/resolve/main")
    server.models["openai"] = {"cl100k_base.tiktoken": tiktoken_file()}
    with refused_with("load the file cl100k_base.tiktoken"):
        explorer.load("gpt-4")
    monkeypatch.setitem(openai.DIGESTS, "cl100k_base", hashlib.sha256(tiktoken_file()).hexdigest())
    assert explorer.segment("gpt-4", "<|endofprompt|>").ids == [100276]
    go_offline(server)
    assert explorer.load("cl100k_base").name == "cl100k_base"
    assert all(token is None for _, _, token in server.requests)


def test_every_model_in_the_gallery_has_a_name_that_survives_a_link():
    for exhibit in gallery().values():
        assert address_of(str(address_of(exhibit.source))) == address_of(exhibit.source)


@pytest.mark.hub
@pytest.mark.parametrize("title", ["GPT-2", "SmolLM2", "BERT", "T5", "XLM-RoBERTa", "Whisper"])
def test_the_gallerys_smaller_models_download(title):
    assert len(read(fetching.download(address_of(gallery()[title].source), anonymous=True)).vocab) > 30_000
