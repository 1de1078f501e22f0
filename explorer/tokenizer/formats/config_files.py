"""A model's config files: read as transformers reads them, and written for it."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from msgspec import Struct, structs

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, files
from explorer.tokenizer.config import FOLLOWS_THE_FILE, ROLES, ModelConfig
from explorer.tokenizer.formats.json_file import decoded
from explorer.tokenizer.formats.validation import checked, damaged
from explorer.tokenizer.spec import AddedToken, Spec, Unigram

_TOKEN_TABLE = "added_tokens_decoder"
_TOKEN_LISTS = ("additional_special_tokens", "extra_special_tokens")
_BY_ITSELF = "Mend it, or load the file with the vocabulary by itself."


class _Token(Struct):
    content: str
    single_word: bool = False
    lstrip: bool = False
    rstrip: bool = False
    normalized: bool | None = None  # by default, unless it is special
    special: bool = False

    def numbered(self, token_id: int) -> AddedToken:
        normalized = not self.special if self.normalized is None else self.normalized
        return AddedToken(token_id, self.content, self.single_word, self.lstrip, self.rstrip, normalized, self.special)


class _NamedTemplate(Struct):
    name: str
    template: str


def parsed(companions: Mapping[str, bytes], name: str) -> dict[str, Any]:
    """Empty if there is no such file. Python's own parser takes the Infinity and the 10**30 that these files hold."""
    try:
        value = json.loads(companions.get(name, b"{}"))
        json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise ExplorerError(
            f"{name} is not valid JSON at line {error.lineno:,}, column {error.colno:,}.", _BY_ITSELF
        ) from None
    except ValueError, RecursionError:
        raise ExplorerError(f"{name} is not JSON in UTF-8, or is nested too deeply.", _BY_ITSELF) from None
    if not isinstance(value, dict):
        raise ExplorerError(f"{name} is not a JSON object.", _BY_ITSELF)
    return value


def read(companions: Mapping[str, bytes]) -> ModelConfig:
    settings = parsed(companions, files.TOKENIZER_CONFIG)
    if _TOKEN_TABLE not in settings:  # with that table, transformers does not open the two older files
        settings |= parsed(companions, files.SPECIAL_TOKENS_MAP)
        ids = checked(parsed(companions, files.ADDED_TOKENS), dict[str, c.Id], files.ADDED_TOKENS)
        special = {token.content for token in _named_tokens(settings)}
        if ids:
            settings[_TOKEN_TABLE] = {
                str(each): {"content": name, "special": name in special} for name, each in ids.items()
            }
    stated = settings.pop("chat_template", None) or parsed(companions, files.CHAT_TEMPLATE_JSON).get("chat_template")
    templates = _template_files(companions) or _templates_in_json(stated)
    return ModelConfig(
        settings, parsed(companions, files.MODEL_CONFIG), parsed(companions, files.GENERATION_CONFIG), templates
    )


def _template_files(companions: Mapping[str, bytes]) -> dict[str, str]:
    names = {file: file.removeprefix(f"{files.NAMED_TEMPLATES}/").removesuffix(".jinja") for file in companions}
    names[files.CHAT_TEMPLATE] = "default"
    # transformers opens them as text, which turns CRLF into LF.
    return {
        names[file]: re.sub(r"\r\n?", "\n", decoded(data, file))
        for file, data in companions.items()
        if file.endswith(".jinja")
    }


def _templates_in_json(stated: object) -> dict[str, str]:
    if isinstance(stated, list):
        return {each.name: each.template for each in checked(stated, list[_NamedTemplate], "chat_template")}
    if isinstance(stated, dict):
        return checked(stated, dict[str, str], "chat_template")
    return {"default": checked(stated, str, "chat_template")} if stated else {}


def _named_tokens(settings: Mapping[str, Any]) -> Iterator[_Token]:
    """Those that have a role or are listed as special, in the order in which transformers adds them."""
    others = [
        key for key, value in settings.items() if key.endswith("_token") and key not in ROLES and isinstance(value, str)
    ]
    values = [(key, settings.get(key)) for key in (*ROLES, *others)]
    for key in _TOKEN_LISTS:
        stated = settings.get(key) or []
        values += [
            (key, each)
            for each in (stated.values() if isinstance(stated, dict) else checked(stated, list[object], key))
        ]
    for key, value in values:
        if value and isinstance(value, str):
            yield _Token(value, special=True)
        elif value:
            yield structs.replace(checked(value, _Token, f"the config's {key}"), special=True)


def _numbered_tokens(settings: Mapping[str, Any]) -> list[AddedToken]:
    table = checked(settings.get(_TOKEN_TABLE) or {}, dict[str, _Token], _TOKEN_TABLE)
    if not all(re.fullmatch("[0-9]{1,9}", key) for key in table):
        raise damaged(f"a key of the config's {_TOKEN_TABLE} is not an id")
    return [table[key].numbered(int(key)) for key in sorted(table, key=int)]


def with_config(spec: Spec, config: ModelConfig, companions: Mapping[str, bytes]) -> Spec:
    """The spec with the tokens that only the config adds. Those that it has already stay as they are."""
    if not config:
        return spec
    new = _new_tokens(spec, config.settings)
    if spec.origin.format != files.TOKENIZER_JSON and not isinstance(spec.model, Unigram):
        spec = _holding_ids(spec, new)
    registered = {token.content for token in (*spec.added_tokens, *new)}
    older = [*parsed(companions, files.ADDED_TOKENS)]
    older += [token.content for token in _named_tokens(parsed(companions, files.SPECIAL_TOKENS_MAP))]
    origin = replace(
        spec.origin,
        config_only=(*spec.origin.config_only, *(token.content for token in new)),
        shadowed=tuple(name for name in dict.fromkeys(older) if name not in registered),
        controls=spec.origin.controls - registered,
    )
    config = replace(config, settings={**spec.config.settings, **config.settings})
    return replace(spec, added_tokens=(*spec.added_tokens, *new), config=config, origin=origin)


def _new_tokens(spec: Spec, settings: Mapping[str, Any]) -> list[AddedToken]:
    present = {"", *(token.content for token in spec.added_tokens)}
    new = {token.content: token for token in _numbered_tokens(settings) if token.content not in present}
    for token in _named_tokens(settings):
        if token.content in new:
            new[token.content] = structs.replace(new[token.content], special=True)
        elif token.content not in present:
            taken = (each.id + 1 for each in (*spec.added_tokens, *new.values()))
            new[token.content] = token.numbered(spec.vocab.get(token.content, max([len(spec.model.vocab), *taken])))
    return list(new.values())


def _holding_ids(spec: Spec, tokens: list[AddedToken]) -> Spec:
    """The library would number added tokens without gaps. As pieces too, they keep the ids that the config gives."""
    taken = set(spec.vocab.values()) if tokens else set()
    free = {token.content: token.id for token in tokens if token.id not in taken and token.content not in spec.vocab}
    return editing.change_model(spec, vocab=spec.vocab | free) if free else spec


def _by_name(stated: Any) -> Any:
    """transformers takes a token with its flags from special_tokens_map.json only. The table holds the flags."""
    if isinstance(stated, list):
        return [_by_name(each) for each in stated]
    return stated.get("content", stated) if isinstance(stated, dict) else stated


def write(config: ModelConfig, added_tokens: Mapping[int, AddedToken]) -> dict[str, bytes]:
    """Each file under its name. The table of added tokens is made afresh, so that it agrees with tokenizer.json."""
    fields = _Token.__struct_fields__
    table = {str(each): {name: getattr(token, name) for name in fields} for each, token in added_tokens.items()}
    settings = {
        key: _by_name(value) if key.endswith("_token") or key in _TOKEN_LISTS else value
        for key, value in config.settings.items()
    }
    settings[_TOKEN_TABLE] = table
    if not config.tokenizer_class and not config.model_type:
        settings["tokenizer_class"] = FOLLOWS_THE_FILE
    written = {}
    if config.chat_templates.keys() == {"default"}:
        written[files.CHAT_TEMPLATE] = config.chat_templates["default"].encode()
    elif config.chat_templates:  # their names are a stranger's, and so must not become the names of files
        settings["chat_template"] = [{"name": name, "template": each} for name, each in config.chat_templates.items()]
    documents = {
        files.TOKENIZER_CONFIG: settings,
        files.MODEL_CONFIG: config.model,
        files.GENERATION_CONFIG: config.generation,
    }
    return written | {
        name: (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()
        for name, document in documents.items()
        if document
    }
