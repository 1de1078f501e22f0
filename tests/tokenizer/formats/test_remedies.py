"""Each refusal of a file that is no tokenizer has a remedy. Every one is followed, and must lead to a tokenizer."""

import gzip
import json
import os
import pickle
import shutil
import struct
import subprocess

import pytest
import tokenizers

import explorer
from explorer.tokenizer.formats import lookalikes
from explorer.tokenizer.saving import zipped
from tests.model_files import (
    as_bytes,
    byte_level_gguf,
    demo,
    folder_of,
    gguf_file,
    llama_like_model,
    sentencepiece_model,
    tiktoken_file,
)
from tests.tokenizer_files import bundled_path

DEMO = bundled_path("demo-bpe").read_bytes()
LIBRARY = tokenizers.Tokenizer.from_buffer(DEMO)
VOCAB_TXT = b"[PAD]\n[UNK]\n[CLS]\n[SEP]\nThe\n##re\n"


def saved(library, folder):
    library.save(str(folder / "tokenizer.json"))
    return folder / "tokenizer.json"


def beside_a_tokenizer(name):
    return lambda data, folder: folder_of(folder, {name: data, "tokenizer.json": DEMO})


def word_level(data, folder):
    words = json.loads(json.loads(data)["config"]["word_index"])
    return saved(tokenizers.Tokenizer(tokenizers.models.WordLevel(words | {"<unk>": 0}, "<unk>")), folder)


def pulled(_, folder):
    if not shutil.which("git-lfs"):
        pytest.skip("git-lfs is not installed")

    def git(*arguments, **variables):
        settings = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(
            ["git", *settings, *arguments], cwd=folder, env=os.environ | variables, check=True, capture_output=True
        )

    folder_of(folder, {"tokenizer.json": DEMO, ".gitattributes": "*.json filter=lfs -text\n"})
    for command in (["init"], ["lfs", "install", "--local"], ["add", "."], ["commit", "-m", "Add"]):
        git(*command)
    git("clone", folder.as_uri(), "clone", GIT_LFS_SKIP_SMUDGE="1")
    with pytest.raises(explorer.ExplorerError, match="git lfs pull"):
        explorer.load(folder / "clone")
    git("-C", "clone", "lfs", "install", "--local")
    git("-C", "clone", "lfs", "pull")
    return folder / "clone"


def the_original(*_):
    return DEMO


# The file; and what the user does, given the file and an empty folder.
CASES = [
    (b"<html><body>Sign in</body></html>", the_original),
    (b"Dear reader, this is a letter.", the_original),
    (b"%PDF-1.7", the_original),
    (b"{\\rtf1 " + DEMO, lambda data, _: data.removeprefix(b"{\\rtf1 ")),
    (as_bytes({"added_tokens": [], "model": None}), lambda _, folder: saved(LIBRARY, folder)),
    (as_bytes({"nbformat": 4}), the_original),
    (b"version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 1\n", pulled),
    (gzip.compress(DEMO), lambda data, _: gzip.decompress(data)),
    (zipped({"inner.zip": zipped({"tokenizer.json": DEMO})}), lambda *_: zipped({"tokenizer.json": DEMO})),
    (pickle.dumps(LIBRARY), lambda data, folder: saved(pickle.loads(data), folder)),
    (
        as_bytes(json.dumps(LIBRARY.to_str())),
        lambda data, folder: saved(tokenizers.Tokenizer.from_str(json.loads(data)), folder),
    ),
    (as_bytes({"class_name": "Tokenizer", "config": {"word_index": '{"a": 1}'}}), word_level),
    (
        as_bytes({"tokenization": "REMI", "_model": LIBRARY.to_str()}),
        lambda data, _: json.loads(data)["_model"].encode(),
    ),
    (struct.pack("<Q", 20) + b'{"__metadata__":{}} \xff', beside_a_tokenizer("model.safetensors")),
    (as_bytes({"tokenizer_class": "GPT2Tokenizer"}), beside_a_tokenizer("tokenizer_config.json")),
    (as_bytes({"<a>": 4000, "<b>": 4001}), beside_a_tokenizer("added_tokens.json")),
    (b"#version: 0.2\na b\n", beside_a_tokenizer("merges.txt")),
    (b"<unk>\t0\n<s>\t0\n</s>\t0\n", lambda *_: llama_like_model()),
    (b"My ranks\n" + tiktoken_file(), lambda data, _: data.partition(b"\n")[2]),
    (b"My pieces\n" + VOCAB_TXT, lambda data, _: data.partition(b"\n")[2]),
    (
        b"[UNK]\nthe\na\ncat\n",
        lambda data, folder: folder_of(
            folder, {"vocab.txt": data, "tokenizer_config.json": {"tokenizer_class": "BertTokenizer"}}
        ),
    ),
    (byte_level_gguf(pre="new"), the_original),
    (as_bytes(demo() | {"version": "3.0"}), lambda _, folder: saved(LIBRARY, folder)),
]


def remedy_for(data):
    with pytest.raises(explorer.ExplorerError) as caught:
        explorer.load(data, regex="gpt2")
    return caught.value.remedy


@pytest.mark.parametrize(("data", "follow"), CASES, ids=range(len(CASES)))
def test_following_the_remedy_gives_a_tokenizer(data, follow, tmp_path):
    assert remedy_for(data)
    assert explorer.segment(explorer.load(follow(data, tmp_path), regex="gpt2"), "a").ids


def test_no_remedy_is_left_untried():
    tables = (lookalikes._BY_FIRST_BYTES, lookalikes._BY_FIRST_LINES, lookalikes._BY_KEYS)
    printed = {remedy for table in tables for _, remedy in table.values()} | {lookalikes._KERAS[1]}
    assert printed <= {remedy_for(data) for data, _ in CASES}


_VOCAB, _GGUF = demo()["model"]["vocab"], byte_level_gguf()
_MERGES = "\n".join(map(" ".join, demo()["model"]["merges"]))
_SHUFFLED = dict(zip(_VOCAB, reversed(_VOCAB.values()), strict=True))
_OWN_CODE = {"tokenizer_class": "MyTokenizer", "auto_map": {"AutoTokenizer": ["mine.MyTokenizer", None]}}
# The remedy's first words; a folder's files; and those files once it has been followed.
FOLDER_CASES = [
    ("Choose one of these", {"a.gguf": _GGUF, "b.gguf": _GGUF}, {"a.gguf": _GGUF}),
    ("Load the model that this one", {"adapter_config.json": {}}, {"tokenizer.json": DEMO}),
    ("Choose the model's own file", {"a.gguf": gguf_file({})}, {"a.gguf": _GGUF}),
    ("Download it again", {"a.gguf": _GGUF[:999]}, {"a.gguf": _GGUF}),
    ("Download or copy it again", {"a.model": llama_like_model()[:999]}, {"a.model": llama_like_model()}),
    ("Train it with", {"a.model": sentencepiece_model(model_type="word")}, {"a.model": sentencepiece_model()}),
    ("Load it together with its merges", {"vocab.json": _SHUFFLED}, {"vocab.json": _SHUFFLED, "merges.txt": _MERGES}),
    ("Download both", {"vocab.json": _VOCAB, "merges.txt": "Ġ t"}, {"vocab.json": _VOCAB, "merges.txt": _MERGES}),
    ("Mend it, or load", {"tokenizer.json": DEMO, "config.json": "{"}, {"tokenizer.json": DEMO}),
    (
        "Choose a tokenizer.json of this model, or",
        {"a.model": llama_like_model(), "tokenizer_config.json": _OWN_CODE},
        {"a.model": llama_like_model()},
    ),
]


@pytest.mark.parametrize(("remedy", "given", "mended"), FOLDER_CASES, ids=[case[0] for case in FOLDER_CASES])
def test_following_the_remedy_for_a_folder_gives_a_tokenizer(remedy, given, mended, tmp_path):
    assert remedy_for(folder_of(tmp_path / "given", given)).startswith(remedy)
    assert explorer.segment(explorer.load(folder_of(tmp_path / "mended", mended), regex="gpt2"), "a").ids
