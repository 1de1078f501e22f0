"""GGUF files, against llama.cpp's own test results and, where it is installed, against `llama-tokenize`."""

import io
import json
import os
import subprocess
from functools import cache
from importlib.resources import files

import gguf
import pytest
import regex

import explorer
from explorer.tokenizer.formats.gguf_header import header_of, metadata_in
from explorer.tokenizer.formats.gguf_pre_tokenizers import BY_NAME
from explorer.tokenizer.sources import folders
from tests.model_files import (
    byte_level_gguf,
    extra_file,
    generated_texts,
    gguf_file,
    llama_like_model,
    mismatches,
    saved_ids,
    sentencepiece_gguf,
    sentencepiece_model,
    udhr_lines,
)
from tests.outcomes import refused_with

REAL = ["gpt-2", "llama-spm", "bert-bge", "falcon", "deepseek-coder"]
# We follow builds for these that are newer than the one that is packaged.
SETTLED = [name for name in BY_NAME if name not in ("glm4", "glm5", "pixtral")]
LLAMA_TOKENIZE = os.environ.get("EXPLORER_LLAMA_TOKENIZE")
needs_llama_cpp = pytest.mark.skipif(not LLAMA_TOKENIZE, reason="EXPLORER_LLAMA_TOKENIZE is not set")


def by_llama_cpp(path, text, *options):
    command = [LLAMA_TOKENIZE, "--model", path, "--stdin", "--ids", "--no-escape", "--log-disable", *options]
    done = subprocess.run(command, input=text.encode(), capture_output=True)
    return json.loads(done.stdout) if done.returncode == 0 else None


def assert_same_as_llama_cpp(path, texts):
    """The texts travel as one, with a special token between them. Those that we doubt are left out."""
    tokenizer = explorer.load(path)
    divider_id, divider = max(tokenizer.outline.special_tokens.items())
    doubts = [regex.compile(each.pattern) for each in tokenizer.outline.doubts]
    sure = [text for text in texts if divider not in text and not any(doubt.search(text) for doubt in doubts)]
    assert len(sure) > len(texts) / 2
    whole = divider.join(sure)
    ours, theirs = (
        " ".join(map(str, [-1, *ids])).split(f" {divider_id} ")
        for ids in (saved_ids(tokenizer, [whole])[0], by_llama_cpp(path, whole, "--no-bos"))
    )
    assert [sure[index] for index, pair in enumerate(zip(ours, theirs, strict=False)) if pair[0] != pair[1]][:5] == []
    assert ours == theirs


@pytest.mark.parametrize("name", REAL)
def test_every_line_of_llama_cpps_test_results(name):
    path = extra_file(f"other-formats/{name}.gguf")
    texts = path.with_suffix(".gguf.inp").read_text("utf-8").split("\n__ggml_vocab_test__\n")[:-1]
    expected = [list(map(int, line.split())) for line in path.with_suffix(".gguf.out").read_text().split("\n")[:-1]]
    assert len(texts) > 40 and mismatches(explorer.load(path), texts, expected) == []


@needs_llama_cpp
@pytest.mark.slow
@pytest.mark.parametrize("name", REAL)
def test_real_files_on_the_udhr_and_on_generated_texts(name):
    assert_same_as_llama_cpp(extra_file(f"other-formats/{name}.gguf"), generated_texts(2000) + udhr_lines()[::8])


@cache
def many_scripts():
    """A vocabulary with long pieces in many scripts, in which a wrong cut shows."""
    return json.loads(
        explorer.load(files("llama_models") / "llama4" / "tokenizer.model").written(False)["tokenizer.json"]
    )


@needs_llama_cpp
@pytest.mark.slow
@pytest.mark.parametrize("pre", {BY_NAME[name]: name for name in reversed(SETTLED)}.values())
def test_each_kind_of_pre_tokenizer(pre, tmp_path):
    (tmp_path / "a.gguf").write_bytes(
        byte_level_gguf(
            many_scripts(), pre=pre, merges=[" ".join(pair) for pair in many_scripts()["model"]["merges"][:60_000]]
        )
    )
    assert_same_as_llama_cpp(tmp_path / "a.gguf", generated_texts(1500) + udhr_lines()[::40])


@needs_llama_cpp
@pytest.mark.slow
def test_each_name_of_a_pre_tokenizer(tmp_path):
    text, differing = regex.sub(r"\p{M}", "", "".join(generated_texts(200))), []
    for pre in SETTLED:
        (path := tmp_path / "a.gguf").write_bytes(byte_level_gguf(pre=pre))
        if explorer.segment(path, text).ids != by_llama_cpp(path, text):
            differing.append(pre)
    assert differing == []


def gemma4_like():
    file = json.loads(explorer.load(llama_like_model(add_dummy_prefix=False)).written(True)["tokenizer.json"])
    return byte_level_gguf(file, model="gemma4")


@needs_llama_cpp
@pytest.mark.parametrize(
    "make",
    [
        lambda: sentencepiece_gguf(llama_like_model()),
        lambda: sentencepiece_gguf(llama_like_model(add_dummy_prefix=False, user_defined_symbols="<sep>,()")),
        lambda: sentencepiece_gguf(sentencepiece_model()),
        gemma4_like,
    ],
    ids=["llama", "gemma", "t5", "gemma4"],
)
def test_the_other_kinds_of_model(make, tmp_path):
    (tmp_path / "a.gguf").write_bytes(make())
    assert_same_as_llama_cpp(tmp_path / "a.gguf", generated_texts())


@pytest.mark.parametrize("byte_order", gguf.GGUFEndian)
def test_the_header_is_what_the_gguf_package_reads(byte_order, tmp_path):
    values = {"tokens": ["a", "é", ""], "scores": [0.5, -1.0, 2.0], "token_type": [1, 3, 4], "add_bos_token": True}
    (path := tmp_path / "a.gguf").write_bytes(gguf_file(values, endianess=byte_order))
    theirs = {
        key: field.contents() for key, field in gguf.GGUFReader(path).fields.items() if not key.startswith("GGUF.")
    }
    assert metadata_in(header_of(bytes([byte]) for byte in path.read_bytes())) == theirs


def test_only_the_header_is_read(tmp_path):
    stream = io.BytesIO(byte_level_gguf() + bytes(20 * folders.BLOCK_BYTES))
    assert byte_level_gguf().startswith(folders.contents(folders.blocks_of(stream)))
    assert stream.tell() == folders.BLOCK_BYTES
    with (tmp_path / "big.gguf").open("wb") as file:
        file.write(byte_level_gguf())
        file.truncate(300 * 2**20)
    assert explorer.verify(tmp_path / "big.gguf", "demo-bpe").same


def test_the_chat_templates_and_the_context_come_along(tmp_path):
    templates = {"tokenizer.chat_template": "{{ messages }}", "tokenizer.chat_template.tool_use": "{{ tools }}"}
    tokenizer = explorer.load(byte_level_gguf(others=templates, add_bos_token=True, eot_token_id=7))
    facts, [(end_id, end)] = tokenizer.outline.facts, tokenizer.outline.special_tokens.items()
    assert (facts.context_length, facts.chat_templates) == (2048, ("default", "tool_use"))
    assert (facts.bos, list(facts.eos)) == ({end_id: end}, [end_id, 7])
    assert explorer.segment(tokenizer, "").ids == [end_id]
    tokenizer.save(tmp_path / "copy")
    assert explorer.load(tmp_path / "copy").outline.facts == facts


def test_a_text_on_which_llama_cpp_may_differ_says_so():
    tokenizer = explorer.load(byte_level_gguf(pre="gpt-4o"))
    assert explorer.segment(tokenizer, "plain").caveats == []
    assert "llama.cpp may give other ids" in explorer.segment(tokenizer, "किताब").caveats[0].message


@pytest.mark.parametrize(
    ("cause", "make"),
    [
        ('the pre-tokenizer "kimi-k2"', lambda: byte_level_gguf(pre="kimi-k2")),
        ('the tokenizer model "rwkv"', lambda: byte_level_gguf(model="rwkv")),
        ("holds no tokenizer", lambda: gguf_file({})),
        ("is cut off", lambda: byte_level_gguf()[:5000]),
        ("has the version 1", lambda: b"GGUF\x01" + byte_level_gguf()[5:]),
        ("is over the limit", lambda: byte_level_gguf()[:24] + b"\xff" * 8),
        ("listed twice", lambda: byte_level_gguf(tokens=["a", "a"])),
        ("tokenizer.ggml.tokens is 5, not a list", lambda: byte_level_gguf(tokens=5)),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(cause, make):
    with refused_with(cause):
        explorer.load(make())
