"""What the file's own truncation and padding would make of a sequence, by the library's arithmetic."""

from dataclasses import dataclass

from explorer.tokenizer.outline import Outline, Template
from explorer.tokenizer.spec import Truncation


@dataclass(frozen=True)
class ModelInput:
    kept: tuple[range, ...]  # for each sequence, the tokens that survive truncation
    length: int  # with the post-processor's tokens and padding
    padding: int
    pad_id: int
    pad_left: bool
    failure: str | None  # why the real tokenizer would raise instead


def model_input(outline: Outline, template: Template, lengths: list[int]) -> ModelInput:
    """`lengths` has the number of tokens in each of the one or two sequences."""
    specials = sum(slot.sequence is None for slot in template)
    allowed, failure = _truncated(outline.truncation, lengths, specials)
    from_left = bool(outline.truncation and outline.truncation.direction == "Left")
    kept = tuple(
        range(length - keep, length) if from_left else range(keep)
        for length, keep in zip(lengths, allowed, strict=True)
    )
    length = specials + sum(allowed[slot.sequence] for slot in template if slot.sequence is not None)
    if outline.padding is None:
        return ModelInput(kept, length, 0, 0, False, failure)
    target = length if outline.padding.fixed_length is None else outline.padding.fixed_length
    target += -target % (outline.padding.pad_to_multiple_of or 1)
    padding = max(target - length, 0)
    pad_left = outline.padding.direction == "Left"
    return ModelInput(kept, length + padding, padding, outline.padding.pad_id, pad_left, failure)


def _truncated(truncation: Truncation | None, lengths: list[int], specials: int) -> tuple[list[int], str | None]:
    if truncation is None:
        return lengths, None
    room = truncation.max_length - specials
    if room < 0 or sum(lengths) <= room:  # below zero, the library's unsigned arithmetic wraps and cuts nothing
        return lengths, None
    if room == 0:
        return [0] * len(lengths), None

    allowed = list(lengths)
    if truncation.strategy != "LongestFirst":
        target = 0 if truncation.strategy == "OnlyFirst" else 1
        if target >= len(lengths) or lengths[target] <= sum(lengths) - room:
            return lengths, f"it may cut only the {('first', 'second')[target]} sequence, which is too short"
        allowed[target] -= sum(lengths) - room
    elif len(lengths) == 1:
        allowed = [room]
    else:
        shorter = 0 if lengths[0] <= lengths[1] else 1
        allowed[shorter] = min(lengths[shorter], room // 2)
        allowed[1 - shorter] = room - allowed[shorter]

    if any(0 < keep < length and keep <= truncation.stride for keep, length in zip(allowed, lengths, strict=True)):
        return allowed, f"its stride of {truncation.stride} is not below the length that it cuts to"
    return allowed, None
