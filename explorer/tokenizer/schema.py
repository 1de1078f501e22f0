"""Format 1.0's normalizers, pre-tokenizers, post-processors and decoders."""

import base64
from contextlib import suppress
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.document import Config
from explorer.tokenizer.settings import (
    Damage,
    Default,
    Fields,
    any_list,
    any_object,
    character,
    count,
    either,
    expect,
    flag,
    list_of,
    one_of,
    quote,
    read_fields,
    record,
    text,
    token_id,
)


def _charsmap(value: Any, place: str) -> str:
    """SentencePiece's table: a 4-byte size, a trie of that size, then UTF-8. The library dies on any other."""
    if not value:
        raise Damage(f"{place} is empty, where SentencePiece's table of characters should be")
    try:
        table = base64.b64decode(text(value, place) + "=" * (-len(value) % 4), validate=True)
    except ValueError:
        raise Damage(f"{place} is not base64") from None
    trie_end = 4 + int.from_bytes(table[:4], "little") // 4 * 4
    if trie_end > len(table):
        raise Damage(f"{place} is cut short: it holds {len(table):,} bytes and needs at least {trie_end:,}")
    try:
        table[trie_end:].decode("utf-8")
    except UnicodeDecodeError:
        raise Damage(f"the replacements in {place} are not UTF-8") from None
    return str(value)


def _token_and_id(value: Any, place: str) -> list[Any]:
    token, number = expect("a token and its id", lambda pair: type(pair) is list and len(pair) == 2)(value, place)
    return [text(token, f"{place}[0]"), token_id(number, f"{place}[1]")]


def _template_tokens(value: Any, place: str) -> Config:
    entry = record(id=text, ids=list_of(token_id), tokens=list_of(text))
    return {name: entry(each, f"{place}[{quote(name)}]") for name, each in any_object(value, place).items()}


_pattern = either(String=text, Regex=text)
_behavior = one_of("Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous")
_template = list_of(
    either(Sequence=record(id=one_of("A", "B"), type_id=token_id), SpecialToken=record(id=text, type_id=token_id))
)
_BYTE_LEVEL: Fields = {"add_prefix_space": flag, "trim_offsets": flag, "use_regex": Default(flag, True)}
_REPLACE: Fields = {"pattern": _pattern, "content": text}
_METASPACE: Fields = {
    "replacement": character,
    "prepend_scheme": Default(one_of("always", "first", "never"), "always"),
    "split": Default(flag, True),
}

# Each stage's types, in the order in which the library tries them on a component that names none.
STAGES: dict[str, dict[str, Fields]] = {
    "normalizer": {
        "BertNormalizer": {
            "clean_text": flag,
            "handle_chinese_chars": flag,
            "strip_accents": Default(flag),
            "lowercase": flag,
        },
        "Strip": {"strip_left": flag, "strip_right": flag},
        "Sequence": {"normalizers": any_list},
        "Precompiled": {"precompiled_charsmap": _charsmap},
        "Replace": _REPLACE,
        "Prepend": {"prepend": text},
        **{name: {} for name in ("StripAccents", "NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Nmt", "ByteLevel")},
    },
    "pre_tokenizer": {
        "ByteLevel": _BYTE_LEVEL,
        "CharDelimiterSplit": {"delimiter": character},
        "Metaspace": _METASPACE,
        "Sequence": {"pretokenizers": any_list},
        "Split": {"pattern": _pattern, "behavior": _behavior, "invert": flag},
        "Punctuation": {"behavior": Default(_behavior, "Isolated")},
        "Digits": {"individual_digits": flag},
        "FixedLength": {"length": Default(count, 5)},
        **{name: {} for name in ("BertPreTokenizer", "Whitespace", "WhitespaceSplit", "UnicodeScripts")},
    },
    "post_processor": {
        "RobertaProcessing": {
            "sep": _token_and_id,
            "cls": _token_and_id,
            "trim_offsets": flag,
            "add_prefix_space": flag,
        },
        "BertProcessing": {"sep": _token_and_id, "cls": _token_and_id},
        "ByteLevel": _BYTE_LEVEL,
        "TemplateProcessing": {"single": _template, "pair": _template, "special_tokens": _template_tokens},
        "Sequence": {"processors": any_list},
    },
    "decoder": {
        "BPEDecoder": {"suffix": text},
        "ByteLevel": _BYTE_LEVEL,
        "WordPiece": {"prefix": text, "cleanup": flag},
        "Metaspace": _METASPACE,
        "CTC": {"pad_token": text, "word_delimiter_token": text, "cleanup": flag},
        "Sequence": {"decoders": any_list},
        "Replace": _REPLACE,
        "Strip": {"content": character, "start": count, "stop": count},
        "Fuse": {},
        "ByteFallback": {},
    },
}

# The types that the library recognises by their settings alone, whatever they are called.
_KNOWN_BY_SHAPE = {
    "normalizer": ("BertNormalizer", "Strip", "Sequence", "Precompiled", "Replace", "Prepend"),
    "pre_tokenizer": (),
    "post_processor": ("RobertaProcessing", "BertProcessing", "TemplateProcessing"),
    "decoder": ("BPEDecoder", "WordPiece", "CTC", "Replace", "Strip"),
}


def too_deep() -> ExplorerError:
    return ExplorerError(f"This file is nested more than {limits.NESTING} levels deep. Flatten its Sequences.")


def members_key(stage: str) -> str:
    """The key under which a Sequence of this stage lists its members."""
    return next(iter(STAGES[stage]["Sequence"]))


def read_component(value: Any, stage: str, place: str, depth: int = 0) -> Config:
    kind = _type_of(any_object(value, place), stage, place)
    component = {"type": kind, **read_fields(value, STAGES[stage][kind], place)}
    if kind == "Metaspace" and value.get("add_prefix_space") is False:
        if value.get("prepend_scheme") not in (None, "never"):
            raise Damage(f"{place} has add_prefix_space false, which contradicts its prepend_scheme")
        component["prepend_scheme"] = "never"
    if kind == "Sequence":
        if depth >= limits.NESTING:
            raise too_deep()
        key = members_key(stage)
        members = enumerate(component[key])
        component[key] = [read_component(each, stage, f"{place}.{key}[{i}]", depth + 1) for i, each in members]
    return component


def _type_of(component: Config, stage: str, place: str) -> str:
    named, types = component.get("type"), STAGES[stage]
    is_known = type(named) is str and named in types
    # Among post-processors shape comes first: a RobertaProcessing without its two flags is a BertProcessing.
    if not is_known or stage == "post_processor":
        for kind in _KNOWN_BY_SHAPE[stage]:
            with suppress(Damage):
                read_fields(component, types[kind], place)
                return kind
    if is_known:
        return str(named)
    if named is None:
        raise Damage(f'{place} has no "type"')
    raise ExplorerError(
        f"This tokenizer's {place} has the type {quote(named)}, which tokenizers 0.23 does not have. "
        "Correct the name, or save the tokenizer with standard components only."
    )
