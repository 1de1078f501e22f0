"""tokenizer.json in format 1.0: read in any spelling that the library has used, and written as 0.23 writes it."""

import base64
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, get_args

import msgspec

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer import components as c
from explorer.tokenizer.formats.json_file import JsonObject, RawFile
from explorer.tokenizer.formats.models import read_model
from explorer.tokenizer.formats.validation import checked, damaged, fits, too_deep
from explorer.tokenizer.origin import Origin
from explorer.tokenizer.pieces import is_whole_text
from explorer.tokenizer.spec import AddedToken, Padding, Spec, Truncation
from explorer.wording import quote


class StageSchema(NamedTuple):
    types: Any  # a union of components
    members_key: str  # under which a Sequence lists its members
    known_by_shape: tuple[type[c.Component], ...]  # whatever they are called, in the order that the library tries

    def type_named(self, name: object) -> type[c.Component] | None:
        return next((kind for kind in get_args(self.types) if kind.__struct_config__.tag == name), None)


STAGES = {
    "normalizer": StageSchema(
        c.Normalizer, "normalizers", (c.BertNormalizer, c.Strip, c.Precompiled, c.Replace, c.Prepend)
    ),
    "pre_tokenizer": StageSchema(c.PreTokenizer, "pretokenizers", ()),
    "post_processor": StageSchema(
        c.PostProcessor, "processors", (c.RobertaProcessing, c.BertProcessing, c.TemplateProcessing)
    ),
    "decoder": StageSchema(c.Decoder, "decoders", (c.BPEDecoder, c.WordPieceDecoder, c.CTC, c.Replace, c.StripDecoder)),
}
_KEYS = {"version", "truncation", "padding", "added_tokens", "model", *STAGES}
_DEFAULT_PAIR = [{"Sequence": {"id": "A", "type_id": 0}}, {"Sequence": {"id": "B", "type_id": 1}}]


def read_file(file: RawFile) -> Spec:
    return read(file.json)


def read(file: JsonObject) -> Spec:
    truncation, padding = file.get("truncation"), file.get("padding")
    return Spec(
        normalizers=read_stage(file, "normalizer"),
        pre_tokenizers=read_stage(file, "pre_tokenizer"),
        post_processors=read_stage(file, "post_processor"),
        # An empty Sequence joins the pieces, where no decoder at all puts spaces between them.
        decoders=read_stage(file, "decoder") or (() if file.get("decoder") is None else (c.Fuse(),)),
        truncation=None if truncation is None else checked(truncation, Truncation, "truncation"),
        padding=None if padding is None else checked(padding, Padding, "padding"),
        added_tokens=tuple(checked(file.get("added_tokens", []), list[AddedToken], "added_tokens")),
        model=read_model(file["model"]),
        origin=Origin(
            extra_keys=tuple(key for key in file if key not in _KEYS),
            wrappers=_outdated_spellings(file),
            lacks_pair_template=_lacks_pair_template(file),
        ),
    )


def write(spec: Spec) -> bytes:
    def written(stage: str, steps: Sequence[c.Component]) -> object:
        return {"type": "Sequence", STAGES[stage].members_key: steps} if len(steps) > 1 else next(iter(steps), None)

    stages = {stage: written(stage, steps) for stage, steps in spec.stages.items()}
    settings = {"truncation": spec.truncation, "padding": spec.padding, "added_tokens": spec.added_tokens}
    return msgspec.json.encode({"version": "1.0", **settings, **stages, "model": spec.model})


def steps_in(value: object, stage: str, place: str, depth: int = 0) -> Iterator[tuple[JsonObject, str]]:
    """A stage's steps as the file has them, each with its place, however deep in Sequences."""
    step, schema = checked(value, JsonObject, place), STAGES[stage]
    # Only a normalizer's Sequence is known without its name.
    is_nameless = stage == "normalizer" and schema.members_key in step and not schema.type_named(step.get("type"))
    if step.get("type") != "Sequence" and not is_nameless:
        yield step, place
        return
    if depth >= limits.NESTING:
        raise too_deep()
    place = f"{place}.{schema.members_key}"
    for index, member in enumerate(checked(step.get(schema.members_key), list[object], place)):
        yield from steps_in(member, stage, f"{place}[{index}]", depth + 1)


def read_stage(file: JsonObject, stage: str) -> tuple[Any, ...]:
    steps = () if file.get(stage) is None else steps_in(file[stage], stage, stage)
    return tuple(_read_step(step, stage, place) for step, place in steps)


def _read_step(step: JsonObject, stage: str, place: str) -> c.Component:
    name, schema = step.pop("type", None), STAGES[stage]
    kind = schema.type_named(name)
    if stage == "post_processor" and _is_single_only(step):
        step["pair"] = _DEFAULT_PAIR
    # Among post-processors shape comes first: a RobertaProcessing without its two flags is a BertProcessing.
    if kind is None or stage == "post_processor":
        kind = next((each for each in schema.known_by_shape if fits(step, each)), kind)
    if name is None and kind is None:
        raise damaged(f'{place} has no "type"')
    if kind is None:
        raise ExplorerError(
            f"This tokenizer's {place} has the type {quote(name)}, which tokenizers 0.23 does not have.",
            "Correct the name, or save the tokenizer with standard components only.",
        )
    if kind is c.Precompiled:
        check_charsmap(step.get("precompiled_charsmap", ""), f"{place}.precompiled_charsmap")
    adds_no_space = kind is c.Metaspace and step.get("add_prefix_space") is False
    if adds_no_space and step.setdefault("prepend_scheme", "never") != "never":
        raise damaged(f"{place} has add_prefix_space false, which contradicts its prepend_scheme")
    return checked(step, kind, place)


def check_charsmap(value: object, place: str) -> None:
    """SentencePiece's table: a 4-byte size, a trie of that size, then UTF-8. The library dies on any other."""
    if not (text := checked(value, str, place)):
        raise damaged(f"{place} is empty, where SentencePiece's table of characters should be")
    try:
        table = base64.b64decode(text + "=" * (-len(text) % 4), validate=True)
    except ValueError:
        raise damaged(f"{place} is not base64") from None
    trie_end = 4 + int.from_bytes(table[:4], "little") // 4 * 4
    if trie_end > len(table):
        raise damaged(f"{place} is cut short: it holds {len(table):,} bytes and needs at least {trie_end:,}")
    if not is_whole_text(table[trie_end:]):
        raise damaged(f"the replacements in {place} are not UTF-8")


def _outdated_spellings(file: JsonObject) -> tuple[str, ...]:
    """What is understood here, although the library no longer reads it."""
    stages = [stage for stage in ("pre_tokenizer", "decoder") if file.get(stage)]
    for step, _ in (each for stage in stages for each in steps_in(file[stage], stage, stage)):
        if step.get("type") == "Metaspace" and step.get("add_prefix_space") is False and "prepend_scheme" not in step:
            return ("a Metaspace with add_prefix_space false and no prepend_scheme",)
    return ()


def _is_single_only(step: JsonObject) -> bool:
    """The library builds a post-processor with no pair template, as `$A $B:1`, but will not read one."""
    return "single" in step and step.get("pair") is None


def _lacks_pair_template(file: JsonObject) -> bool:
    stage = "post_processor"
    return file.get(stage) is not None and any(_is_single_only(step) for step, _ in steps_in(file[stage], stage, stage))
