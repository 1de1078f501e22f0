"""Mistral's tekken.json: tiktoken's ranks and a regex, with the special tokens' ids before all others."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from explorer.tokenizer.config import ModelConfig
from explorer.tokenizer.formats.families import framed_as_configured
from explorer.tokenizer.formats.json_file import RawFile
from explorer.tokenizer.formats.tiktoken_ranks import open_tiktoken, ranked_bpe
from explorer.tokenizer.formats.validation import checked, damaged
from explorer.tokenizer.origin import Origin
from explorer.tokenizer.pieces import in_byte_alphabet
from explorer.tokenizer.spec import Spec

_Count = Annotated[int, Meta(ge=0, le=2_000_000, description="a whole number up to 2,000,000")]
# Files up to version 7 do not list theirs.
_FIRST_SPECIAL_TOKENS = (
    *("<unk>", "<s>", "</s>", "[INST]", "[/INST]", "[AVAILABLE_TOOLS]", "[/AVAILABLE_TOOLS]", "[TOOL_RESULTS]"),
    *("[/TOOL_RESULTS]", "[TOOL_CALLS]", "[IMG]", "<pad>", "[IMG_BREAK]", "[IMG_END]", "[PREFIX]", "[MIDDLE]"),
    *("[SUFFIX]", "[SYSTEM_PROMPT]", "[/SYSTEM_PROMPT]", "[TOOL_CONTENT]"),
)
_ROLES = {"bos_token": "<s>", "eos_token": "</s>", "pad_token": "<pad>"}


class _Settings(Struct):
    pattern: str
    default_vocab_size: _Count
    default_num_special_tokens: _Count
    version: str


class _Entry(Struct):
    token_bytes: Annotated[bytes, Meta(description="bytes in base64")]


class _SpecialToken(Struct):
    rank: _Count
    token_str: str


def read(file: RawFile) -> Spec:
    settings = checked(file.json["config"], _Settings, "config")
    entries = checked(file.json.get("vocab"), list[_Entry], "vocab")
    special_tokens = _special_tokens(file.json.get("special_tokens"), settings)
    ids = range(len(special_tokens), settings.default_vocab_size)
    ranks = {entry.token_bytes: token_id for token_id, entry in zip(ids, entries, strict=False)}
    if len(ranks) < max(len(ids), 256):
        raise damaged(f"it has {len(ranks):,} distinct pieces, and needs {max(len(ids), 256):,}")
    spec = ranked_bpe(list(map(in_byte_alphabet, ranks)), list(ids), settings.pattern, special_tokens)
    # mistral-common gives its texts to tiktoken, and tells it of no special token.
    native = partial(open_tiktoken, ranks, settings.pattern, {})
    origin = Origin("tekken.json", "mistral-common", native, states_frame=False, controls=frozenset(special_tokens))
    config = ModelConfig({role: name for role, name in _ROLES.items() if name in special_tokens})
    return framed_as_configured(replace(spec, config=config, origin=origin), file.config)


def _special_tokens(stated: object, settings: _Settings) -> dict[str, int]:
    if stated is None and settings.version not in ("v1", "v2", "v3", "v7"):
        raise damaged('it has no "special_tokens", which every version after v7 must list')
    names = dict(enumerate(_FIRST_SPECIAL_TOKENS))
    if stated is not None:
        names = {each.rank: each.token_str for each in checked(stated, list[_SpecialToken], "special_tokens")}
    count = settings.default_num_special_tokens
    ids = {names.get(token_id, f"<SPECIAL_{token_id}>"): token_id for token_id in range(count)}
    if len(ids) < count or max(names, default=-1) >= count:
        raise damaged(f"its special tokens repeat a name, or do not fit into their {count:,} ids")
    return ids
