"""Format 1.0 in all its spellings reads as the library reads it."""

import json
import random

import pytest
from tokenizers import Tokenizer

import explorer
from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.formats import format1
from explorer.tokenizer.formats.registry import read
from tests.outcomes import REFUSED
from tests.tokenizer.formats.samples import bpe, file, ids_of, library, refusal
from tests.tokenizer_files import added, bundled_path, extra_cases

CLEAN = bundled_path("bpe-hello").read_text("utf-8")
PAIR = {"sep": ["b", 1], "cls": ["a", 0]}
BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True}
REPLACE = {"pattern": {"String": "a"}, "content": "b"}
WORDPIECE = {"vocab": {"a": 0}, "unk_token": "a", "continuing_subword_prefix": "##", "max_input_chars_per_word": 9}


def nested(depth, stage="normalizer", key="normalizers"):
    sequence = '{"type": "Sequence", "' + key + '": ['
    return file(**{stage: "HERE"}).replace(b'"HERE"', (sequence * depth + "]}" * depth).encode())


def test_a_real_file_gives_the_library_s_ids(real_file):
    ours, theirs = library(read(real_file.read_bytes())), Tokenizer.from_file(str(real_file))
    assert ids_of(ours) == ids_of(theirs)


@pytest.mark.parametrize(
    "parts",
    [
        {},
        {"model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["#version: 0.2", "a b"], "fuse_unk": None}},
        {"model": WORDPIECE},
        {"model": {"vocab": {"a": 0}, "unk_token": "a"}},
        {"model": {"vocab": [["a", -1], ["b", -2.5]]}},
        {"model": bpe(vocab={}, merges=[], trained_on="text")},
        {"model": bpe(vocab={"a": 0, "xb": 1, "ab": 2}, merges=[["a", "xb"]], continuing_subword_prefix="#")},
        {"normalizer": {"clean_text": True, "handle_chinese_chars": False, "lowercase": True}},
        {"normalizer": {"type": "Bert", "clean_text": True, "handle_chinese_chars": False, "lowercase": True}},
        {"normalizer": {"normalizers": [{"strip_left": True, "strip_right": False}, REPLACE, {"prepend": "a"}]}},
        {"pre_tokenizer": BYTE_LEVEL, "decoder": BYTE_LEVEL, "post_processor": BYTE_LEVEL},
        {"pre_tokenizer": {"type": "Metaspace", "replacement": "▁", "str_rep": "▁", "add_prefix_space": True}},
        {"pre_tokenizer": {"type": "Sequence", "pretokenizers": [{"type": "Punctuation"}, {"type": "FixedLength"}]}},
        {"pre_tokenizer": {"type": "CharDelimiterSplit", "delimiter": "é"}},
        {"post_processor": PAIR},
        {"post_processor": {"type": "RobertaProcessing", **PAIR}},
        {"post_processor": {"type": "BertProcessing", "trim_offsets": True, "add_prefix_space": False, **PAIR}},
        {"post_processor": {"single": [{"Sequence": {"id": "A", "type_id": 0}}], "pair": [], "special_tokens": {}}},
        {"decoder": {"suffix": "</w>"}},
        {"decoder": {"prefix": "##", "cleanup": True}},
        {"decoder": {"pad_token": "a", "word_delimiter_token": "|", "cleanup": True}},
        {"decoder": {"type": "Sequence", "decoders": [REPLACE, {"content": " ", "start": 1, "stop": 0}]}},
        {"truncation": {"max_length": 5, "strategy": "LongestFirst", "stride": 0}},
        {"padding": {"strategy": {"Fixed": 4}, "direction": "Left", "pad_id": 0, "pad_type_id": 0, "pad_token": "a"}},
    ],
    ids=str,
)
def test_what_we_write_is_what_the_library_would_save(parts):
    assert json.loads(format1.write(read(file(**parts)))) == json.loads(Tokenizer.from_buffer(file(**parts)).to_str())


@pytest.mark.parametrize(
    ("data", "wrappers"),
    [
        (CLEAN.replace("\n", "\r\n").encode(), ()),
        (CLEAN.encode("utf-8-sig"), ("a byte-order mark",)),
        (CLEAN.encode("utf-16"), ("UTF-16 encoding",)),
        (CLEAN.encode("utf-16-be"), ("UTF-16 encoding",)),
        (f"models/tokenizer.json\n\n{CLEAN}".encode(), ("a title above the JSON",)),
        (f"[draft] error {{2}}\r{CLEAN}".encode(), ("a title above the JSON",)),
        (f"```json\n{CLEAN}\n```\n".encode(), ("a title above the JSON",)),
        (f"Словарь\r\n{CLEAN}".encode("utf-16"), ("UTF-16 encoding", "a title above the JSON")),
    ],
    ids=range(8),
)
def test_how_an_editor_saved_the_file_makes_no_difference(data, wrappers):
    spec = read(data)
    assert (spec, spec.origin.wrappers) == (read(CLEAN.encode()), wrappers)


def test_extra_keys_are_set_aside():
    spec = read(file(author="me", role_to_token={}))
    assert spec.origin.extra_keys == ("author", "role_to_token")
    stages = {"normalizer", "pre_tokenizer", "model", "post_processor", "decoder"}
    assert json.loads(format1.write(spec)).keys() == {"version", "truncation", "padding", "added_tokens", *stages}


def test_a_version_line_before_pairs_is_blamed_at_the_first_pair():
    with pytest.raises(ExplorerError, match=r"merge 2 is .* spelled unlike merge 1"):
        read(file(model=bpe(merges=["#version: 0.2", ["a", "b"]])))


def test_what_the_library_would_lose_in_saving_is_kept():
    model = bpe(vocab={"a": 0, "b": 0, "ab": 4_000_000_000}, merges=["a b", "a b"])
    spec = read(file(model=model, added_tokens=[added("<s>", 77)]))
    assert spec.model.vocab == model["vocab"]
    assert spec.merges.pairs == [("a", "b"), ("a", "b")] and spec.merges.in_force == [2]
    assert spec.added_tokens[0].id == 77


def test_an_old_metaspace_without_prefix_loads_and_is_reported():
    spec = read(file(pre_tokenizer={"type": "Metaspace", "replacement": "▁", "add_prefix_space": False}))
    assert library(spec).pre_tokenizer.pre_tokenize_str("a") == [("a", (0, 1))]
    assert "add_prefix_space" in spec.origin.wrappers[0]


@pytest.mark.parametrize(("stage", "key"), [("normalizer", "normalizers"), ("post_processor", "processors")])
def test_nesting_is_limited(stage, key):
    assert library(read(nested(limits.NESTING, stage, key))).encode("ab").ids == [3]
    for depth in (limits.NESTING + 1, 400, 5000):
        assert "nesting" in refusal(nested(depth, stage, key))


def test_size_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", limits.MB)
    with pytest.raises(ExplorerError, match="limit of 1 MB"):
        explorer.load(file() + b" " * limits.MB)


@pytest.mark.parametrize("decoder", [None, {"type": "Sequence", "decoders": []}])
def test_an_empty_sequence_of_decoders_is_not_the_same_as_none(decoder):
    data = file(decoder=decoder)
    assert library(read(data)).decode([0, 1]) == Tokenizer.from_buffer(data).decode([0, 1])


def test_a_file_cut_anywhere_is_called_cut_off():
    escaped = json.dumps(json.loads(CLEAN)).encode()
    for data in (CLEAN.strip().encode(), escaped, CLEAN.strip().encode("utf-16")):
        for end in random.Random(0).sample(range(10, len(data)), 400):
            assert "cut off" in refusal(data[:end]), end
    assert "cut off" in refusal(escaped[:500] + bytes(500))


@pytest.mark.parametrize(("path", "text"), extra_cases("broken"))
def test_a_file_that_the_library_accepts_is_never_refused(path, text):
    cases = map(json.loads, (path.parent / "CASES.jsonl").read_text("utf-8").splitlines())
    assert path.stem not in REFUSED or all(case["library"] != "accepts" for case in cases if case["file"] == path.name)
