"""Format 1.0, in any spelling that the library has used, becomes the canonical one."""

from typing import Any

from explorer.tokenizer.document import Config
from explorer.tokenizer.model_schema import read_model
from explorer.tokenizer.schema import STAGES, members_key, read_component
from explorer.tokenizer.settings import Default, count, either, flag, list_of, nullable, one_of, record, text, token_id


def _padding_strategy(value: Any, place: str) -> Any:
    return one_of("BatchLongest")(value, place) if type(value) is str else either(Fixed=count)(value, place)


_direction = one_of("Left", "Right")
_added_token = record(
    id=token_id, content=text, single_word=flag, lstrip=flag, rstrip=flag, normalized=flag, special=flag
)
_truncation = record(
    direction=Default(_direction, "Right"),
    max_length=count,
    strategy=one_of("LongestFirst", "OnlyFirst", "OnlySecond"),
    stride=count,
)
_padding = record(
    strategy=_padding_strategy,
    direction=_direction,
    pad_to_multiple_of=Default(count),
    pad_id=token_id,
    pad_type_id=token_id,
    pad_token=text,
)


def canonical(file: Config) -> Config:
    """The `Document.config` of a parsed file that has a model."""
    stages = {stage: None if file.get(stage) is None else read_component(file[stage], stage, stage) for stage in STAGES}
    return {
        "version": "1.0",
        "truncation": nullable(_truncation)(file.get("truncation"), "truncation"),
        "padding": nullable(_padding)(file.get("padding"), "padding"),
        "added_tokens": list_of(_added_token)(file.get("added_tokens", []), "added_tokens"),
        **stages,
        "model": read_model(file["model"]),
    }


def outdated_spellings(file: Config) -> tuple[str, ...]:
    """What `canonical` understood in this file although the library no longer does."""

    def is_outdated(component: Any, stage: str) -> bool:
        if component.get("type") == "Sequence":
            return any(is_outdated(member, stage) for member in component.get(members_key(stage)) or ())
        is_metaspace = component.get("type") == "Metaspace"
        return is_metaspace and component.get("add_prefix_space") is False and "prepend_scheme" not in component

    found = any(is_outdated(file.get(stage) or {}, stage) for stage in ("pre_tokenizer", "decoder"))
    return ("a Metaspace with add_prefix_space false and no prepend_scheme",) if found else ()
