"""Format 2.0, which `tokenizers` 1.x saves, translated to the format 1.0 pipeline that gives the same ids.

2.0 takes apart two components. ByteLevel became a model flag, a Split and a PrefixSpace; Metaspace became a
"piece normalizer" and a Split. We put them together again, because they are what says how to read a piece.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import Struct, structs

from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer import editing, patterns
from explorer.tokenizer.formats import format1, regex_dialect
from explorer.tokenizer.formats.json_file import JsonObject, RawFile
from explorer.tokenizer.formats.unicode_gaps import doubts_about
from explorer.tokenizer.formats.validation import checked, damaged
from explorer.tokenizer.spec import BPE, AddedToken, Spec
from explorer.wording import quote

_NEW_KEYS = frozenset({"piece_normalizer", "role_to_token"})
_BYTE_LEVEL = c.ByteLevel(add_prefix_space=True, trim_offsets=True)
_OUTSIDE_BYTE_ALPHABET = re.compile("[^!-~¡-¬®-Ń]")
_DEFAULTS: dict[str, JsonObject] = {
    "Split": {"behavior": "Isolated", "invert": False},
    "Digits": {"individual_digits": False},
    "ByteLevel": structs.asdict(_BYTE_LEVEL),
}


class _PieceMetaspace(Struct):
    replacement: c.Character
    prepend: c.PrependScheme
    whitespace_match: Literal["only_space", "any_unicode"]


class _Regex(Struct):
    pattern: str
    syntax: Literal["fancy_regex", "oniguruma"]


class _Item(Struct):
    """One place in a template: a sequence, or some tokens."""

    seq: Literal["A", "B"] | None = None
    ids: list[c.Id] | None = None
    type_id: c.Id | None = None


class _Templates(Struct):
    single: list[_Item]
    pair: list[_Item]


def read_file(file: RawFile) -> Spec:
    spec = _read(file.json)
    return replace(spec, origin=replace(spec.origin, library="tokenizers 1.x", doubts=doubts_about(spec)))


def _read(file: JsonObject) -> Spec:
    """What 0.23 cannot do exactly is refused by name."""
    model = file["model"]
    if model.get("type") == "WordPiece" and model.get("max_input_chars_per_word") is None:
        model = {**model, "max_input_chars_per_word": c.LARGEST_ID}
    stages = {stage: _respelled(file, stage) for stage in ("normalizer", "pre_tokenizer", "decoder")}
    spec = format1.read({**file, **stages, "model": model, "post_processor": None})
    _check_added_tokens(spec.added_tokens)
    extra_keys = tuple(key for key in spec.origin.extra_keys if key not in _NEW_KEYS)
    spec = replace(
        spec,
        normalizers=_normalizers(spec.normalizers),
        # A FixedLength of 0 cuts nothing in 1.x, and crashes 0.23.
        pre_tokenizers=tuple(step for step in spec.pre_tokenizers if step != c.FixedLength(0)),
        # 1.x makes no overflow windows, so it ignores a stride on which 0.23 may crash.
        truncation=spec.truncation and structs.replace(spec.truncation, stride=0),
        post_processors=_post_processors(file, spec),
        origin=replace(spec.origin, format_version="2.0", extra_keys=extra_keys),
    )
    piece_normalizer = None
    if (settings := file.get("piece_normalizer")) is not None:
        piece_normalizer = checked(settings, JsonObject, "piece_normalizer").get("type")
        if piece_normalizer not in ("Metaspace", "PrefixSpace"):
            raise _untranslatable(f"the piece normalizer {quote(piece_normalizer)}")
    if piece_normalizer == "Metaspace":
        spec = _with_metaspace(spec, checked(settings, _PieceMetaspace, "piece_normalizer"))
    if isinstance(spec.model, BPE) and checked(model.get("byte_level") or False, bool, "model.byte_level"):
        return _with_byte_level(spec, spec.model, prefix_space=piece_normalizer == "PrefixSpace")
    return _with_prefix_space(spec) if piece_normalizer == "PrefixSpace" else spec


def _untranslatable(what: str) -> ExplorerError:
    return ExplorerError(
        f"This format 2.0 tokenizer uses {what}, which tokenizers 0.23 cannot reproduce exactly.",
        "Use a format 1.0 copy of it, or save it without that.",
    )


def _respelled(file: JsonObject, stage: str) -> JsonObject | None:
    """A stage with 2.0's defaults written out and its regexes in 1.0's dialect. Faults are left for `format1`."""
    if file.get(stage) is None:
        return None
    schema, steps = format1.STAGES[stage], []
    for step, place in format1.steps_in(file[stage], stage, stage):
        if isinstance(name := step.get("type"), str) and not schema.type_named(name):
            raise _untranslatable(f"the {stage} {quote(name)}")
        if isinstance(step.get("pattern"), dict) and isinstance(step["pattern"].get("Regex"), dict):
            regex = checked(step["pattern"]["Regex"], _Regex, f"{place}.pattern.Regex")
            try:
                step["pattern"] = {"Regex": regex_dialect.to_oniguruma(regex.pattern, regex.syntax)}
            except regex_dialect.Untranslatable as error:
                raise _untranslatable(f"{quote(str(error))} in the regex of its {place}") from None
        steps.append(_DEFAULTS.get(str(name), {}) | step)
    return steps[0] if len(steps) == 1 else {"type": "Sequence", schema.members_key: steps}


def _normalizers(steps: Sequence[c.Normalizer]) -> tuple[c.Normalizer, ...]:
    """0.23 garbles the text when a Replace inserts before its first character, or a Prepend inserts nothing."""
    result: list[c.Normalizer] = []
    for step in steps:
        if isinstance(step, c.Replace) and (regex := step.pattern.regex) is not None:
            if regex == r"\A" and all(isinstance(each, c.UnicodeForm | c.Lowercase | c.Prepend) for each in result):
                step = c.Prepend(step.content)
            elif step.content and regex_dialect.may_match_nothing_at_start(regex):
                raise _untranslatable(f"a Replace normalizer whose regex {quote(regex)} can match no characters")
        if step != c.Prepend("") and not (isinstance(step, c.Replace) and step.pattern.string == ""):
            result.append(step)
    return tuple(result)


def _with_prefix_space(spec: Spec) -> Spec:
    return replace(spec, pre_tokenizers=(c.Metaspace(" ", "always", split=False), *spec.pre_tokenizers))


def _with_metaspace(spec: Spec, settings: _PieceMetaspace) -> Spec:
    mark, prepend, normalizers = settings.replacement, settings.prepend, spec.normalizers
    split = spec.pre_tokenizers[:1] == (c.Split(c.Pattern(string=mark), "MergedWithNext", invert=False),)
    others = spec.pre_tokenizers[1:] if split else spec.pre_tokenizers
    if settings.whitespace_match == "any_unicode":
        if split and prepend == "always" and not mark.isspace():
            return replace(spec, pre_tokenizers=(c.WhitespaceSplit(), c.Metaspace(mark, prepend, split), *others))
        # A normalizer can collapse the whitespace instead, unless added tokens are looked for in its output.
        if any(token.normalized for token in spec.added_tokens):
            raise _untranslatable('a Metaspace with whitespace_match "any_unicode" beside normalized added tokens')
        normalizers += (c.Strip(True, True), c.Replace(c.Pattern(regex=rf"\s+\x{{{ord(mark):X}}}?"), mark))
    # To 0.23 the first piece is the one that holds the text's first character, so none is if that was removed.
    if prepend == "first" and (removers := [step for step in normalizers if _may_remove_start(step, mark)]):
        if spec.added_tokens:
            cause = f"a {removers[0].type} normalizer"
            if settings.whitespace_match == "any_unicode":
                cause = 'whitespace_match "any_unicode"'
            raise _untranslatable(f'a Metaspace with prepend "first" together with {cause}')
        prepend = "always"
    return replace(spec, normalizers=normalizers, pre_tokenizers=(c.Metaspace(mark, prepend, split), *others))


def _may_remove_start(step: c.Normalizer, mark: str) -> bool:
    if isinstance(step, c.Replace):
        is_one_for_one = len(step.pattern.string or "") == 1 and step.content
        return not (is_one_for_one or step.content.startswith((" ", mark)))
    return step.strip_left if isinstance(step, c.Strip) else isinstance(step, c.BertNormalizer | c.StripAccents | c.Nmt)


def _with_byte_level(spec: Spec, model: BPE, prefix_space: bool) -> Spec:
    # 1.x also finds a whole word under a piece that is spelled in plain characters, not in the byte alphabet.
    added = {token.content for token in spec.added_tokens}
    for piece in filter(_OUTSIDE_BYTE_ALPHABET.search, model.vocab):
        if piece not in added and (model.ignore_merges or len(piece.encode()) == 1):
            raise _untranslatable(f"byte_level with the piece {quote(piece)}, spelled outside the byte alphabet")
    steps = spec.pre_tokenizers
    if not any(isinstance(step, c.ByteLevel) for step in steps):
        use_regex = steps[-1:] == (patterns.split_on(patterns.GPT2),)
        steps = steps[:-1] if use_regex else steps
        # After another step, ByteLevel would put its space before every word.
        adds_space = prefix_space and not steps
        steps += (c.ByteLevel(add_prefix_space=adds_space, trim_offsets=True, use_regex=use_regex),)
        prefix_space = prefix_space and not adds_space
    # With byte_level, 1.x uses neither the file's decoder nor byte fallback.
    spec = replace(editing.change_model(spec, byte_fallback=False), pre_tokenizers=steps, decoders=(_BYTE_LEVEL,))
    return _with_prefix_space(spec) if prefix_space else spec


def _check_added_tokens(tokens: Sequence[AddedToken]) -> None:
    """0.23 finds all added tokens and then applies their flags. 1.x applies them as it goes, and may find others."""
    spaced = {token.normalized: token.content for token in tokens if token.content[:1].isspace()}
    by_start: dict[tuple[bool, bool, str], list[str]] = {}
    for token in tokens:
        by_start.setdefault((token.normalized, token.single_word, token.content[:1]), []).append(token.content)
    for token in tokens:
        content, normalized = token.content, token.normalized
        if token.rstrip and normalized in spaced:
            raise _untranslatable(f"rstrip on the added token {quote(content)} beside {quote(spaced[normalized])}")
        for i in range(1, len(content) if token.single_word else 0):
            # Another single_word token cannot start in the middle of a word.
            words = [] if content[i - 1].isalpha() else by_start.get((normalized, True, content[i]), [])
            for other in words + by_start.get((normalized, False, content[i]), []):
                if content.startswith(other[: len(content) - i], i):
                    raise _untranslatable(f"single_word on the added token {quote(content)} beside {quote(other)}")


def _post_processors(file: JsonObject, spec: Spec) -> tuple[c.PostProcessor, ...]:
    """2.0's templates hold ids. 1.0's name their tokens and list the ids in a table."""
    value = file.get("post_processor")
    if not isinstance(value, dict) or value.get("type") != "TemplateProcessing" or "special_tokens" in value:
        return format1.read_stage(file, "post_processor")
    pieces = {token_id: piece for piece, token_id in spec.vocab.items()}
    pieces |= {token.id: token.content for token in spec.added_tokens}
    table: dict[str, c.TemplateToken] = {}

    def name_of(token_id: int) -> str:
        name = piece = pieces.get(token_id, f"<id {token_id}>")
        while name in table and table[name].ids != [token_id]:
            name = f"{name} {token_id}"
        table[name] = c.TemplateToken(name, [token_id], [piece])
        return name

    def translated(items: list[_Item]) -> Iterator[c.TemplateItem]:
        for item in items:
            if item.seq:
                yield c.TemplateItem(sequence=c.SequenceSlot(item.seq, item.type_id or 0))
            elif item.ids is None:
                raise damaged('an item of its post_processor has neither "seq" nor "ids"')
            else:
                for token_id in item.ids:
                    yield c.TemplateItem(special_token=c.TokenSlot(name_of(token_id), item.type_id or 0))

    templates = checked(value, _Templates, "post_processor")
    return (c.TemplateProcessing(list(translated(templates.single)), list(translated(templates.pair)), table),)
