"""JSON values become typed data. Where msgspec refuses one, this finds the place and words the fault."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from explorer import limits
from explorer.errors import ExplorerError
from explorer.wording import quote

_DESCRIPTIONS = {bool: "true or false", str: "a string", float: "a number", list: "a list"}


def damaged(fault: str) -> ExplorerError:
    return ExplorerError(f"This tokenizer is damaged: {fault}.", "Correct that, or get a fresh copy of the file.")


def too_deep() -> ExplorerError:
    return limits.over_limit("The nesting of this file", limits.NESTING, "levels", "Flatten its Sequences.")


def checked[T](value: object, kind: type[T], place: str) -> T:
    """`place` names the value in the file. A null setting counts as left out, and unknown ones are ignored."""
    if isinstance(value, dict):
        value = {name: each for name, each in value.items() if each is not None}
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError:
        raise damaged(_fault(value, kind, place)) from None


def fits(value: object, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind)
    except msgspec.ValidationError:
        return False
    return True


def _fault(value: Any, kind: Any, place: str) -> str:
    if get_origin(kind) is Union:  # with None
        kind = get_args(kind)[0]
    for part, part_kind, part_place in _parts(value, kind, place):
        if not fits(part, part_kind):
            return _fault(part, part_kind, part_place)
    return f"{place} is {quote(value)}, not {_description(kind)}"


def _parts(value: Any, kind: Any, place: str) -> Iterator[tuple[Any, Any, str]]:
    """What a container holds: each value with its type and its place."""
    if isinstance(value, list) and get_origin(kind) is list:
        yield from ((each, get_args(kind)[0], f"{place}[{index}]") for index, each in enumerate(value))
    elif isinstance(value, dict) and get_origin(kind) is dict:
        yield from ((each, get_args(kind)[1], f"{place}[{quote(key)}]") for key, each in value.items())
    elif isinstance(value, dict) and isinstance(kind, msgspec.StructMeta):
        for field in msgspec.structs.fields(kind):  # type: ignore[arg-type]
            if field.encode_name in value:
                yield value[field.encode_name], field.type, f"{place}.{field.encode_name}"
            elif field.required:
                raise damaged(f'{place} has no "{field.encode_name}"')


def _description(kind: Any) -> str:
    if get_origin(kind) is Annotated:
        return str(get_args(kind)[1].description)
    if get_origin(kind) is Literal:
        return f"one of {', '.join(get_args(kind))}"
    return _DESCRIPTIONS.get(get_origin(kind) or kind) or getattr(kind, "description", "a JSON object")
