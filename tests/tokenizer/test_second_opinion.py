"""What transformers builds from a model's files, and what it is never given."""

import sys
import tempfile
from contextlib import ExitStack
from dataclasses import replace

import pytest
import transformers

import explorer
from explorer.tokenizer import auto_tokenizer
from explorer.tokenizer.files import ModelFiles
from explorer.tokenizer.loading import from_files
from tests.model_files import as_bytes, digits_model, folder_of
from tests.outcomes import refused_with
from tests.tokenizer_files import HUB

pytestmark = pytest.mark.slow
TEXT = "the year  2027"


def test_a_difference_is_told_with_its_step_and_via_gives_the_other_ids(tmp_path):
    folder = folder_of(tmp_path, digits_model())
    expected = transformers.AutoTokenizer.from_pretrained(folder)(TEXT)["input_ids"]
    tokenizer = explorer.load(folder)
    shown = explorer.segment(tokenizer, TEXT)
    [caveat] = shown.caveats
    assert caveat.ids == expected == explorer.segment(explorer.load(folder, via="transformers"), TEXT).ids != shown.ids
    assert "at the pre-tokenizer" in caveat.message and "Digits" in caveat.message
    assert "Digits" in shown._repr_html_() and "Digits" in explorer.compare([tokenizer, "demo-bpe"], TEXT)._repr_html_()
    assert (
        explorer.segment(tokenizer, "no number").caveats
        == explorer.segment(folder / "tokenizer.json", TEXT).caveats
        == []
    )


def test_a_notebook_gets_the_tokens_before_transformers_is_asked(tmp_path, monkeypatch):
    shown = []

    class Handle:
        def update(self, bundle, raw):
            shown.append(bundle["text/html"])

    monkeypatch.setattr("IPython.display.display", lambda bundle, **_: Handle().update(bundle, True) or Handle())
    explorer.segment(folder_of(tmp_path, digits_model(padding_side="left")), TEXT)._ipython_display_()
    assert ["Digits" in each for each in shown] == [False, True] and "token-view" in shown[0]


@pytest.mark.hub
@pytest.mark.parametrize(
    ("repo", "text", "step"),
    [(HUB["smollm2"], "x  12", "Digits"), ("google/flan-t5-small", "Hello world\n", "WhitespaceSplit")],
)
def test_published_models_on_which_it_differs(repo, text, step):
    [caveat] = explorer.segment(repo, text).caveats
    assert caveat.ids == transformers.AutoTokenizer.from_pretrained(repo)(text)["input_ids"] and step in caveat.message


def upload(**settings):
    files = {name: as_bytes(content) for name, content in digits_model(**settings).items()}
    return ModelFiles(files.pop("tokenizer.json"), files, is_upload=True)


def test_a_models_code_is_never_run(tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    folder_of(
        tmp_path, digits_model(auto_map={"AutoTokenizer": ["own.Own", None]}, trust_remote_code=True) | {"own.py": code}
    )
    [caveat] = explorer.segment(tmp_path, TEXT).caveats
    assert caveat.message.startswith("Not compared with transformers") and "never run" in caveat.message
    assert "transformers gives the same ids" in explorer.check(tmp_path).unchecked[0]
    with refused_with("never run"):
        explorer.load(tmp_path, via="transformers")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "key", ["vocab", "merges", "gguf_file", "init_inputs", "fast_tokenizer_files", "tokenizer_class"]
)
def test_a_config_that_names_files_or_other_classes_is_not_compared(key):
    [caveat] = explorer.segment(from_files(upload(**{key: "AutoModel"}), "mine"), TEXT).caveats
    assert caveat.message.startswith("Not compared with transformers. Its config")


def test_no_other_setting_can_carry_a_path_to_transformers(tmp_path):
    path = str(tmp_path / "private.json")
    settings = dict.fromkeys(("vocab_file", "tokenizer_file", "name_or_path", "anything"), path) | {
        "mecab_kwargs": {"a": path}
    }
    given = upload(**settings, merges_file=3)
    companions = {**given.companions, "special_tokens_map.json": as_bytes(settings), "config.json": as_bytes(settings)}
    copies = auto_tokenizer._copies(replace(given, companions=companions))
    assert len(copies) == 4 and not any(b"private" in data or b"merges_file" in data for data in copies.values())
    assert "Digits" in explorer.segment(from_files(given, "mine"), TEXT).caveats[0].message or sys.platform != "linux"


@pytest.mark.skipif(sys.platform != "linux", reason="uploads are compared only on Linux")
def test_an_upload_is_only_a_link_to_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with ExitStack() as held:
        auto_tokenizer._place(tmp_path / "tokenizer.json", b"private", True, held)
        assert (tmp_path / "tokenizer.json").read_bytes() == b"private"
        assert [path.is_symlink() for path in tmp_path.iterdir()] == [True]
    assert not (tmp_path / "tokenizer.json").exists()
    monkeypatch.setattr(auto_tokenizer, "_MEMORY", tmp_path / "absent")
    with ExitStack() as held, refused_with("uploads are kept off the disk"):
        auto_tokenizer._place(tmp_path / "other.json", b"private", True, held)
