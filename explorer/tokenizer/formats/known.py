"""Published vocabularies whose files leave something out, recognised by a digest of their pieces in order."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from explorer.tokenizer import patterns

_END = "<|endoftext|>"
_FILL_IN = ("<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>")


class RankedVocabulary(NamedTuple):
    """What a tiktoken file lacks."""

    pattern: str
    special_tokens: Mapping[str, int]
    roles: Mapping[str, str] = {"eos_token": _END}


def _numbered(first_id: int, *names: str) -> dict[str, int]:
    return {name: token_id for token_id, name in enumerate(names, first_id)}


def _marked(names: str) -> list[str]:
    return [f"<|{name}|>" for name in names.split()]


def _reserved(kind: str, first: int, last: int) -> list[str]:
    return [f"<|{kind}reserved_special_token_{number}|>" for number in range(first, last + 1)]


def _harmony() -> dict[str, int]:
    named = {199998: "startoftext", 199999: "endoftext", 200002: "return", 200003: "constrain", 200005: "channel"}
    named |= {200006: "start", 200007: "end", 200008: "message", 200012: "call", 200018: "endofprompt"}
    return {f"<|{named.get(each, f'reserved_{each}')}|>": each for each in range(199998, 201088)}


_LLAMA3 = [
    *_marked("begin_of_text end_of_text"),
    *_reserved("", 0, 1),
    *_marked("finetune_right_pad_id step_id start_header_id end_header_id eom_id eot_id python_tag image"),
    *_reserved("", 2, 245),
]
_LLAMA4 = [
    *_marked("begin_of_text end_of_text fim_prefix fim_middle fim_suffix header_start header_end eom eot step"),
    *_reserved("text_post_train_", 0, 5),
    *_marked("python_start python_end finetune_right_pad"),
    *_reserved("text_post_train_", 8, 68),
    *_marked("image_start image_end"),
    *_reserved("vision_", 0, 1),
    *_marked("tile_x_separator tile_y_separator"),
    *_reserved("vision_", 2, 5),
    "<|image|>",
    *_reserved("vision_", 6, 6),
    "<|patch|>",
    *_reserved("vision_", 7, 1047),
    *_reserved("reasoning_", 0, 7),
    *_marked("reasoning_thinking_start reasoning_thinking_end"),
    *_reserved("", 0, 903),
]
_LLAMA_ROLES = {"bos_token": "<|begin_of_text|>", "eos_token": "<|end_of_text|>"}

ENCODINGS = {
    "r50k_base": RankedVocabulary(patterns.GPT2, {_END: 50256}),
    "p50k_base": RankedVocabulary(patterns.GPT2, {_END: 50256}),
    "p50k_edit": RankedVocabulary(patterns.GPT2, {_END: 50256} | _numbered(50281, *_FILL_IN)),
    "cl100k_base": RankedVocabulary(patterns.GPT4, _numbered(100257, _END, *_FILL_IN) | {"<|endofprompt|>": 100276}),
    "o200k_base": RankedVocabulary(patterns.GPT4O, {_END: 199999, "<|endofprompt|>": 200018}),
    "o200k_harmony": RankedVocabulary(patterns.GPT4O, _harmony()),
    "llama3": RankedVocabulary(patterns.LLAMA3, _numbered(128000, *_LLAMA3), _LLAMA_ROLES),
    "llama4": RankedVocabulary(patterns.GPT4O, _numbered(200000, *_LLAMA4), _LLAMA_ROLES),
}

_NAMES = {
    "3a1f1c010d179f036be1": "r50k_base",
    "13c58315533a67b906e1": "p50k_base",
    "382b386459ef54c9a389": "cl100k_base",
    "0fc8da96e9c1e979d83a": "o200k_base",
    "8dd8b994f25dc533e90d": "llama3",
    "06ff752604c98fb1fbff": "llama4",
    "e35a33a0b2250c932ffd": "gpt2",
    "6e8b8d26dcc24d72cd50": "roberta",
    "0f052197aac305fe42f3": "bert-uncased",
}


def name_of(pieces: Iterable[str]) -> str | None:
    """One of `ENCODINGS`, or the family of a vocab.json or vocab.txt."""
    return _NAMES.get(digest_of(pieces))


def digest_of(pieces: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(pieces).encode()).hexdigest()[:20]
