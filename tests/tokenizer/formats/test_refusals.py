"""A file that cannot be used gets a short message: what it is, or where it is damaged and why."""

import base64
import gzip
import json
import pickle
import struct

import pytest

from explorer.tokenizer.backend import LibraryError, failures
from explorer.tokenizer.backend.library import Backend, build
from explorer.tokenizer.formats.registry import read
from tests.tokenizer.formats.samples import bpe, file, refusal
from tests.tokenizer_files import added

PRETTY = json.dumps(json.loads(file()), indent=2)
NUMBERED = [
    f"{number}{{gap}}{line.replace('{', '{{').replace('}', '}}')}" for number, line in enumerate(PRETTY.split("\n"), 1)
]


def charsmap(table):
    return {"normalizer": {"type": "Precompiled", "precompiled_charsmap": base64.b64encode(table).decode()}}


OTHER_FILES = [
    ("empty", b""),
    ("empty", "\ufeff \r\n"),
    ("line numbers", "models/tiny\n\n" + "".join(NUMBERED).format(gap="")),
    ("line numbers", "\n".join(NUMBERED).format(gap="\t")),
    ("line numbers", "\n".join(NUMBERED).format(gap="\n")),
    ("Git LFS pointer", "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 17209920\n"),
    ("web page", "\n<!DOCTYPE html>\n<html><style>\nbody\n{ color: red }</style></html>"),
    ("web page", b"<html><head><title>Acc\xe8s refus\xe9</title></head></html>"),
    ("error message", "404: Not Found"),
    ("error message", "Entry not found"),
    ("error message", "Access to model a/b is restricted. You must have access to it and be authenticated."),
    ("error message", {"error": "Invalid username or password."}),
    ("tokenizer_config.json", {"tokenizer_class": "GPT2Tokenizer", "unk_token": "<unk>"}),
    ("tokenizer_config.json", {"model_max_length": 1024}),
    ("tokenizer_config.json", '{"model_max_length": 1000000000000000019884624838656, "do_lower_case": true}'),
    ("special_tokens_map.json", {"bos_token": "<s>", "eos_token": "</s>"}),
    ("config.json", {"model_type": "gpt2", "vocab_size": 50257}),
    ("names no unknown token", {"a": 0, "model": 1, "version": 2, "error": 3, "word_index": 4}),
    ("how a text is cut", "[PAD]\r\n[UNK]\r\nerror\r\n404\r\n{\r\n}\r\n"),
    ("merges.txt", "#version: 0.2\nĠ t\nh e\n"),
    ("merges.txt", "Ġ t\nh e\ni n\n"),
    ("Keras", {"class_name": "Tokenizer", "config": {"word_index": '{"a": 1}'}}),
    ("Keras", json.dumps(json.dumps({"class_name": "Tokenizer", "config": {"word_index": '{"a": 1}'}}))),
    ("MidiTok", {"config": {}, "tokenization": "REMI", "miditok_version": "3.0.0", "_model": '{"model": {}}'}),
    ("SentencePiece .vocab", "<unk>\t0\n<s>\t0\n▁the\t-3.25\n"),
    ("zip", b"PK\x03\x04\x14\x00"),
    ("gzip", gzip.compress(file(), mtime=0)),
    ("safetensors", struct.pack("<Q", 20) + b'{"__metadata__":{}} \xff\xfe'),
    ("pickle", pickle.dumps({"a": 1})),
    ("binary file", b"\x89PNG\r\n\x1a\n"),
    ("wrapped in a JSON string", json.dumps(PRETTY)),
    ('has no "model"', {"version": "1.0", "added_tokens": [], "model": None}),
    ("not a whole tokenizer", bpe()),
    ("JSON, but not a tokenizer", [1, 2]),
    ("JSON, but not a tokenizer", {"name": "\x1b[31m", "model": {"layers": 2}}),
    ("text, not a tokenizer", "Dear reader, \x1b[31m this is a letter."),
]


@pytest.mark.parametrize(("kind", "content"), OTHER_FILES, ids=[kind for kind, _ in OTHER_FILES])
def test_another_kind_of_file_is_named(kind, content):
    if not isinstance(content, bytes):
        content = (content if isinstance(content, str) else json.dumps(content)).encode()
    assert kind in refusal(content)


DAMAGE = [
    ("merge 1,201 is not a pair", {"model": bpe(merges=["a b"] * 1200 + ["a b c"])}),
    ("merge 2 is not a pair", {"model": bpe(merges=[["a", "b"], ["a"]])}),
    ("merge 2 is not a pair", {"model": bpe(merges=[["a", "b"], ["a", ["b"]]])}),
    ("only one spelling", {"model": bpe(merges=["a b", ["a", "b"]])}),
    ("only one spelling", {"model": bpe(merges=[["a", "b"], "a b"])}),
    ('uses "z", which is not in', {"model": bpe(merges=["a z"])}),
    ('makes "abab", which is not in', {"model": bpe(merges=["ab ab"])}),
    ("continuing_subword_prefix", {"model": bpe(continuing_subword_prefix="##")}),
    (
        "continuing_subword_prefix",
        {"model": bpe(vocab={"a": 0, "世": 1}, merges=["a 世"], continuing_subword_prefix="#")},
    ),
    ('the id of the piece "b" is -1', {"model": bpe(vocab={"a": 0, "b": -1})}),
    ('the id of the piece "b" is true', {"model": bpe(vocab={"a": 0, "b": True})}),
    ('the id of the piece "\\x1b[0m" is 4294967296', {"model": bpe(vocab={"\x1b[0m": 2**32})}),
    ("model.dropout is 2", {"model": bpe(dropout=2)}),
    ('model has no "merges"', {"model": {"type": "BPE", "vocab": {}}}),
    ('model has the type "Magic"', {"model": bpe(type="Magic")}),
    ('score of the piece "a" (id 0) is null', {"model": {"vocab": [["a", None]]}}),
    ("50,000 characters long", {"model": {"vocab": [["a" * 50_000, 0.0]]}}),
    ("model.unk_id is 1", {"model": {"vocab": [["a", 0.0]], "unk_id": 1}}),
    ('added_tokens[1] has no "single_word"', {"added_tokens": [added("a"), {"id": 1, "content": "b"}]}),
    ("precompiled_charsmap is empty", charsmap(b"")),
    ("precompiled_charsmap is cut short", charsmap(b"\xf0\xff\xff\xff")),
    ("precompiled_charsmap is cut short", charsmap(b"\x00")),
    ("not UTF-8", charsmap(bytes(4) + b"\xff")),
    ("not base64", {"normalizer": {"type": "Precompiled", "precompiled_charsmap": "é!"}}),
    ('normalizers[0] has the type "Stem"', {"normalizer": {"type": "Sequence", "normalizers": [{"type": "Stem"}]}}),
    ("pre_tokenizer.replacement", {"pre_tokenizer": {"type": "Metaspace", "replacement": "_" * 10_000}}),
    ('version is "3.0"', {"version": "3.0"}),
    ('added_tokens[0].lstrip is "yes", not true or false', {"added_tokens": [added("a", lstrip="yes")]}),
    ("added_tokens is 3, not a list", {"added_tokens": 3}),
    ("normalizer is [], not a JSON object", {"normalizer": []}),
    (
        'pattern is {}, not {"String": …} or {"Regex": …}',
        {"normalizer": {"type": "Replace", "pattern": {}, "content": ""}},
    ),
    (
        'behavior is "Gone", not one of Removed, Isolated',
        {"pre_tokenizer": {"type": "Punctuation", "behavior": "Gone"}},
    ),
    ('padding.strategy is 5, not "BatchLongest" or', {"padding": {"strategy": 5}}),
    (
        'post_processor.sep is ["a"], not a token and its id',
        {"post_processor": {"type": "BertProcessing", "sep": ["a"]}},
    ),
]


@pytest.mark.parametrize(("cause", "parts"), DAMAGE, ids=[cause for cause, _ in DAMAGE])
def test_damage_gets_its_place_and_cause(cause, parts):
    assert cause in refusal(file(**parts))


@pytest.mark.parametrize(
    ("cause", "old", "new"),
    [
        ("not valid JSON at line 8, column 7", b'"a": 0,', b'"a": 0'),
        ("does not allow", b'"a": 0', b'"a": -Infinity'),
        ("half of a character", b'"c"', rb'"\udc80"'),
        ("Line 9 of this file is not valid UTF-8", b'"c"', b'"\xe9"'),
        ('but "thanks" follows', b"\n}", b"\n}\nthanks"),
    ],
)
def test_damaged_json_gets_its_line(cause, old, new):
    assert cause in refusal(PRETTY.encode().replace(old, new))


def explanation(**parts):
    with pytest.raises(LibraryError) as caught:
        Backend(read(file(**parts)))
    return str(caught.value)


def test_an_invalid_regex_is_found_inside_a_sequence():
    split = {"type": "Split", "pattern": {"Regex": "(\x1b"}, "behavior": "Removed", "invert": False}
    message = explanation(pre_tokenizer={"type": "Sequence", "pretokenizers": [{"type": "Whitespace"}, split]})
    assert 'regex "(\\x1b" of pre_tokenizer.pretokenizers[1]' in message
    assert "parenthesis" in message and "column" not in message


def test_the_added_token_that_the_normalizer_fails_on_is_found():
    tokens = [added(f"<{i}>", normalized=i == 37) for i in range(100)]
    assert 'added_tokens[37], "<37>"' in explanation(added_tokens=tokens, **charsmap(b"\x04" + bytes(7)))


def test_an_unexplained_refusal_is_passed_on_short():
    message = str(failures.refusal(read(file()), "out of memory\n" + "x" * 10_000, build))
    assert "out of memory" in message and len(message) < 250 and message.isprintable()
