"""Padding and truncation. They belong to one use of a tokenizer, but are saved with it and then apply to every use."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from explorer.analysis.health.finding import Finding, Fix, Severity
from explorer.analysis.health.worker.post_processor import describe_mismatch
from explorer.analysis.health.worker.samples import own_text
from explorer.analysis.segmentation.model_input import model_input
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.outline import Outline
from explorer.tokenizer.spec import Truncation

# An encoding takes some 80 bytes a token, so padding to this length takes close to a gigabyte for each text.
_RUINOUS_PADDING = 10_000_000
# The library builds every overflowing window. With this many copies of each token, they fill the memory.
_RUINOUS_COPIES = 100
_LONGEST_EXAMPLE = 1024


def check_padding(backend: Backend) -> Iterator[Finding]:
    padding = backend.spec.padding
    if padding is None:
        return
    name, pad_id = padding.pad_token, padding.pad_id
    own_id = backend.id_of(name)
    if own_id != pad_id:
        # The library's default name is [PAD], whatever the vocabulary calls its padding.
        only_misnamed = own_id is None and pad_id in backend.added and backend.added[pad_id].special
        fix = None
        if own_id is not None:
            fix = Fix(f"Pad with the id {own_id}.", partial(editing.set_pad_id, pad_id=own_id))
        yield Finding(
            "padding-id",
            "warning" if only_misnamed else "error",
            f"Padding gives {describe_mismatch(backend, name, pad_id)}, so texts are padded with another token.",
            "Make pad_token and pad_id name the same token of the vocabulary.",
            tuple(each for each in (own_id, pad_id) if each is not None and backend.piece(each)),
            fix=fix,
        )

    fixed = padding.fixed_length or 0
    multiple = padding.pad_to_multiple_of or 1
    ruinous = max(fixed, multiple) >= _RUINOUS_PADDING
    if fixed or multiple > 1:
        effect = f"Every text is padded to {f'{fixed:,}' if fixed else f'a multiple of {multiple:,}'} tokens"
    else:
        effect = "Every text in a batch is padded to the length of the longest"
    outcome = "the library cannot encode without exhausting memory" if ruinous else "token counts include padding"
    yield Finding(
        "saved-padding",
        "error" if ruinous else "warning",
        f"{effect}, so {outcome}.",
        "Call no_padding() before saving, and pad where the batches are made.",
        example=own_text(backend),
        fix=Fix("Remove the padding.", partial(replace, padding=None)),
    )


def check_truncation(backend: Backend) -> Iterator[Finding]:
    truncation, summary = backend.spec.truncation, outline(backend)
    if truncation is None:
        return
    length = truncation.max_length
    template = summary.templates[False, True]
    room = length - sum(slot.sequence is None for slot in template or ())
    if room > 0:
        effect = f"Every text is cut to {length:,} tokens, and the rest is silently lost."
        if truncation.strategy == "OnlySecond":
            effect = f"A pair is cut to {length:,} tokens, and a longer single text makes the library raise an error."
    elif room == 0:
        effect = f"Texts are cut to {length:,} tokens, which leaves no room for any of the text."
    else:
        effect = f"A max_length of {length:,} is less than the post-processor needs, so the library cuts nothing."
    example = own_text(backend, *[own_text(backend)] * (length // 2 + 1)) if length <= _LONGEST_EXAMPLE else None
    yield Finding(
        "saved-truncation",
        "error" if room == 0 else "warning",
        effect,
        "Call no_truncation() before saving, and truncate where the model's input is made.",
        example=example,
        fix=Fix(f"Remove the truncation at {length:,} tokens.", partial(replace, truncation=None)),
    )

    if room > 0 and (fault := _stride_fault(summary, truncation, room)):
        yield Finding(
            "truncation-stride",
            fault[0],
            f"The stride of {truncation.stride:,} {fault[1]}.",
            "Use a stride well below max_length, less the post-processor's tokens.",
            example=example,
            fix=Fix("Set the stride to 0.", editing.drop_stride),
        )


def _stride_fault(summary: Outline, truncation: Truncation, room: int) -> tuple[Severity, str] | None:
    step, pair = room - truncation.stride, summary.templates[True, True]
    if step <= 0:
        return "error", f"is not below the {room:,} tokens kept, so the library cannot encode a longer text: it panics"
    if room // step >= _RUINOUS_COPIES:
        return "error", (
            f"repeats each overflowing token some {room // step:,} times, so the library cannot encode a long text "
            "without exhausting memory"
        )
    cuts_both = truncation.strategy == "LongestFirst"
    if cuts_both and pair is not None and model_input(summary, pair, [truncation.max_length] * 2).failure:
        return "warning", "is not below what each of two long texts keeps, so the library panics on such a pair"
    return None
