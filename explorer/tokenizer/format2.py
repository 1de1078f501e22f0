"""Format 2.0, which `tokenizers` 1.x saves, translated to the format 1.0 pipeline that gives the same ids.

2.0 takes apart two components. ByteLevel became a model flag, a Split and a PrefixSpace; Metaspace became a
"piece normalizer" and a Split. We put them together again, because they are what says how to read a piece.
"""

import re
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import format1, regex_dialect, schema, word_patterns
from explorer.tokenizer.components import components
from explorer.tokenizer.document import Config
from explorer.tokenizer.settings import (
    LARGEST_ID,
    Default,
    any_list,
    any_object,
    character,
    flag,
    list_of,
    nullable,
    one_of,
    quote,
    read_fields,
    text,
    token_id,
)

NEW_KEYS = frozenset({"piece_normalizer", "role_to_token"})

_GPT2_WORDS = {"Regex": word_patterns.GPT2}
_BYTE_LEVEL = {"type": "ByteLevel", "add_prefix_space": True, "trim_offsets": True, "use_regex": True}
_OUTSIDE_BYTE_ALPHABET = re.compile("[^!-~¡-¬®-Ń]")
_NEVER_EMPTYING = ("NFC", "NFD", "NFKC", "NFKD", "Lowercase", "Prepend")
_DEFAULTS: dict[str, Config] = {
    "Split": {"behavior": "Isolated", "invert": False},
    "Digits": {"individual_digits": False},
    "ByteLevel": _BYTE_LEVEL,
}
_METASPACE = {
    "replacement": character,
    "prepend": one_of("always", "first", "never"),
    "whitespace_match": one_of("only_space", "any_unicode"),
}


def translate(file: Config) -> Config:
    """The canonical config of a parsed 2.0 file. What 0.23 cannot do exactly is refused by name."""
    model = file["model"]
    if model.get("type") == "WordPiece" and model.get("max_input_chars_per_word") is None:
        model = {**model, "max_input_chars_per_word": LARGEST_ID}
    stages = {stage: _respell(file.get(stage), stage, stage) for stage in ("normalizer", "pre_tokenizer", "decoder")}
    config = format1.canonical({**file, **stages, "model": model, "post_processor": None})
    _check_added_tokens(config["added_tokens"])
    if config["truncation"]:
        # 1.x makes no overflow windows, so it ignores a stride on which 0.23 may crash.
        config["truncation"]["stride"] = 0

    normalizers = _normalizers(components(config, "normalizer"))
    # A FixedLength of 0 cuts nothing in 1.x, and crashes 0.23.
    cuts = [step for step in components(config, "pre_tokenizer") if step.get("length") != 0]

    piece = nullable(any_object)(file.get("piece_normalizer"), "piece_normalizer")
    if piece is not None and piece.get("type") not in ("Metaspace", "PrefixSpace"):
        raise _untranslatable(f"the piece normalizer {quote(piece.get('type'))}")
    if piece is not None and piece["type"] == "Metaspace":
        settings = read_fields(piece, _METASPACE, "piece_normalizer")
        normalizers, cuts = _with_metaspace(settings, normalizers, cuts, config["added_tokens"])
    prefix_space = piece is not None and piece["type"] == "PrefixSpace"
    if config["model"]["type"] == "BPE" and nullable(flag)(model.get("byte_level"), "model.byte_level"):
        _check_byte_pieces(config)
        cuts, prefix_space = _with_byte_level(cuts, prefix_space)
        # With byte_level, 1.x uses neither the file's decoder nor byte fallback.
        config["decoder"], config["model"]["byte_fallback"] = dict(_BYTE_LEVEL), False
    if prefix_space:
        cuts = [_metaspace(" ", "always", split=False), *cuts]

    config["normalizer"] = _joined(normalizers, "normalizer")
    config["pre_tokenizer"] = _joined(cuts, "pre_tokenizer")
    if file.get("post_processor") is not None:
        config["post_processor"] = _post_processor(file["post_processor"], config)
    return config


def _untranslatable(what: str) -> ExplorerError:
    return ExplorerError(
        f"This format 2.0 tokenizer uses {what}, which tokenizers 0.23 cannot reproduce exactly. "
        "Use a format 1.0 copy of it, or save it without that."
    )


def _joined(steps: list[Config], stage: str) -> Config | None:
    if len(steps) > 1:
        return {"type": "Sequence", schema.members_key(stage): steps}
    return steps[0] if steps else None


def _respell(component: Any, stage: str, place: str, depth: int = 0) -> Any:
    """A component with 2.0's defaults written out and its regex in 1.0's dialect. Faults are left for `format1`."""
    if not isinstance(component, dict) or not isinstance(component.get("type"), str) or depth > limits.NESTING:
        return component
    if component["type"] not in schema.STAGES[stage]:
        raise _untranslatable(f"the {stage} {quote(component['type'])}")
    if component["type"] == "Sequence":
        key = schema.members_key(stage)
        members = enumerate(any_list(component.get(key, []), f"{place}.{key}"))
        return {"type": "Sequence", key: [_respell(m, stage, f"{place}.{key}[{i}]", depth + 1) for i, m in members]}
    result = _DEFAULTS.get(component["type"], {}) | {k: v for k, v in component.items() if v is not None}
    if isinstance(result.get("pattern"), dict) and isinstance(result["pattern"].get("Regex"), dict):
        fields = {"pattern": text, "syntax": one_of("fancy_regex", "oniguruma")}
        regex = read_fields(result["pattern"]["Regex"], fields, f"{place}.pattern.Regex")
        try:
            result["pattern"] = {"Regex": regex_dialect.to_oniguruma(**regex)}
        except regex_dialect.Untranslatable as error:
            raise _untranslatable(f"{quote(str(error))} in the regex of its {place}") from None
    return result


def _normalizers(steps: list[Config]) -> list[Config]:
    """0.23 garbles the text when a Replace inserts before its first character, or a Prepend inserts nothing."""
    result: list[Config] = []
    for step in steps:
        regex = step.get("pattern", {}).get("Regex")
        if regex == r"\A" and all(earlier["type"] in _NEVER_EMPTYING for earlier in result):
            step = {"type": "Prepend", "prepend": step["content"]}
        elif regex is not None and step["content"] and regex_dialect.may_match_nothing_at_start(regex):
            raise _untranslatable(f"a Replace normalizer whose regex {quote(regex)} can match no characters")
        if step.get("prepend") != "" and step.get("pattern") != {"String": ""}:
            result.append(step)
    return result


def _is_split(step: Config, pattern: Config, behavior: str) -> bool:
    return step == {"type": "Split", "pattern": pattern, "behavior": behavior, "invert": False}


def _metaspace(mark: str, prepend: str, *, split: bool) -> Config:
    return {"type": "Metaspace", "replacement": mark, "prepend_scheme": prepend, "split": split}


def _with_metaspace(
    settings: Config, normalizers: list[Config], cuts: list[Config], added_tokens: list[Config]
) -> tuple[list[Config], list[Config]]:
    mark, prepend = settings["replacement"], settings["prepend"]
    split = bool(cuts) and _is_split(cuts[0], {"String": mark}, "MergedWithNext")
    cuts = cuts[1:] if split else cuts
    if settings["whitespace_match"] == "any_unicode":
        if split and prepend == "always" and not mark.isspace():
            return normalizers, [{"type": "WhitespaceSplit"}, _metaspace(mark, prepend, split=True), *cuts]
        # A normalizer can collapse the whitespace instead, unless added tokens are looked for in its output.
        if any(token["normalized"] for token in added_tokens):
            raise _untranslatable('a Metaspace with whitespace_match "any_unicode" beside normalized added tokens')
        normalizers = [
            *normalizers,
            {"type": "Strip", "strip_left": True, "strip_right": True},
            {"type": "Replace", "pattern": {"Regex": rf"\s+\x{{{ord(mark):X}}}?"}, "content": mark},
        ]
    # To 0.23 the first piece is the one that holds the text's first character, so none is if that was removed.
    if prepend == "first" and (removers := [step for step in normalizers if _may_remove_start(step, mark)]):
        if added_tokens:
            cause = f"a {removers[0]['type']} normalizer"
            if settings["whitespace_match"] == "any_unicode":
                cause = 'whitespace_match "any_unicode"'
            raise _untranslatable(f'a Metaspace with prepend "first" together with {cause}')
        prepend = "always"
    return normalizers, [_metaspace(mark, prepend, split=split), *cuts]


def _may_remove_start(normalizer: Config, mark: str) -> bool:
    if normalizer["type"] == "Replace":
        is_one_for_one = len(normalizer["pattern"].get("String", "")) == 1 and normalizer["content"]
        return not (is_one_for_one or normalizer["content"].startswith((" ", mark)))
    return normalizer["type"] in ("BertNormalizer", "StripAccents", "Nmt") or bool(normalizer.get("strip_left"))


def _with_byte_level(cuts: list[Config], prefix_space: bool) -> tuple[list[Config], bool]:
    """The cuts followed by a ByteLevel, and whether the prefix space is still to be added."""
    if any(step["type"] == "ByteLevel" for step in cuts):
        return cuts, prefix_space
    use_regex = bool(cuts) and _is_split(cuts[-1], _GPT2_WORDS, "Isolated")
    cuts = cuts[:-1] if use_regex else cuts
    # After another cut, ByteLevel would put its space before every word.
    byte_level = _BYTE_LEVEL | {"add_prefix_space": prefix_space and not cuts, "use_regex": use_regex}
    return [*cuts, byte_level], prefix_space and bool(cuts)


def _check_byte_pieces(config: Config) -> None:
    """1.x also finds a whole word under a piece that is spelled in plain characters, not in the byte alphabet."""
    model, added = config["model"], {token["content"] for token in config["added_tokens"]}
    for piece in filter(_OUTSIDE_BYTE_ALPHABET.search, model["vocab"]):
        if piece not in added and (model["ignore_merges"] or len(piece.encode()) == 1):
            raise _untranslatable(f"byte_level with the piece {quote(piece)}, spelled outside the byte alphabet")


def _check_added_tokens(tokens: list[Config]) -> None:
    """0.23 finds all added tokens and then applies their flags. 1.x applies them as it goes, and may find others."""
    spaced = {token["normalized"]: token["content"] for token in tokens if token["content"][:1].isspace()}
    by_start: dict[tuple[bool, bool, str], list[str]] = {}
    for token in tokens:
        key = (token["normalized"], token["single_word"], token["content"][:1])
        by_start.setdefault(key, []).append(token["content"])
    for token in tokens:
        content, normalized = token["content"], token["normalized"]
        if token["rstrip"] and normalized in spaced:
            raise _untranslatable(f"rstrip on the added token {quote(content)} beside {quote(spaced[normalized])}")
        for i in range(1, len(content) if token["single_word"] else 0):
            # Another single_word token cannot start in the middle of a word.
            words = [] if content[i - 1].isalpha() else by_start.get((normalized, True, content[i]), [])
            for other in words + by_start.get((normalized, False, content[i]), []):
                if content.startswith(other[: len(content) - i], i):
                    raise _untranslatable(f"single_word on the added token {quote(content)} beside {quote(other)}")


def _post_processor(component: Any, config: Config) -> Config:
    """2.0's templates hold ids. 1.0's name their tokens and list the ids in a table."""
    kind = any_object(component, "post_processor").get("type")
    if kind == "TemplateProcessing" and "special_tokens" not in component:
        vocab = config["model"]["vocab"]
        pieces = dict(enumerate(p for p, _ in vocab)) if isinstance(vocab, list) else {i: p for p, i in vocab.items()}
        pieces |= {token["id"]: token["content"] for token in config["added_tokens"]}
        table: Config = {}

        def items(item: Any, place: str) -> list[Config]:
            kind_of_item = {"seq": one_of("A", "B")} if "seq" in any_object(item, place) else {"ids": list_of(token_id)}
            item = read_fields(item, {**kind_of_item, "type_id": Default(token_id, 0)}, place)
            if "seq" in item:
                return [{"Sequence": {"id": item["seq"], "type_id": item["type_id"]}}]
            return [{"SpecialToken": {"id": name_of(number), "type_id": item["type_id"]}} for number in item["ids"]]

        def name_of(number: int) -> str:
            name = piece = str(pieces.get(number, f"<id {number}>"))
            while name in table and table[name]["ids"] != [number]:
                name = f"{name} {number}"
            table[name] = {"id": name, "ids": [number], "tokens": [piece]}
            return name

        templates = read_fields(component, {"single": list_of(items), "pair": list_of(items)}, "post_processor")
        flat = {key: [item for run in runs for item in run] for key, runs in templates.items()}
        return {"type": kind, **flat, "special_tokens": table}
    return schema.read_component(component, "post_processor", "post_processor")
