"""Files that we can read, but that one of the library's two lines refuses. Measured on 0.23.3 and 1.0.1."""

from collections.abc import Iterator, Sequence
from functools import partial

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.coverage import missing_fallbacks
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.components import ByteLevel, Digits, Metaspace, PreTokenizer, Split, WhitespaceSplit
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.patterns import split_on
from explorer.tokenizer.pieces import FALLBACK_PIECES, NEVER_IN_UTF8
from explorer.tokenizer.spec import BPE, Spec
from explorer.wording import listed, quoted


def check_file(backend: Backend) -> Iterator[Finding]:
    origin = backend.spec.origin
    causes, ignored = list(origin.wrappers), ""
    if origin.extra_keys:
        causes.append(f"top-level keys that the library does not know ({quoted(origin.extra_keys)})")
        ignored = " What the extra keys say is ignored, and may matter to the program that wrote them."
    if causes:
        yield Finding(
            "refused-file",
            "error",
            f"This file has {listed(causes)}, so Tokenizer.from_file fails on it, although it opens here.{ignored}",
            "Save it as plain UTF-8 JSON with only the library's own keys and settings.",
            fix=Fix(f"Save it without {listed(causes)}."),
        )
    if origin.lacks_pair_template:
        yield Finding(
            "missing-pair-template",
            "error",
            'The post-processor has no "pair" template, so Tokenizer.from_file fails on this file.',
            'Add a "pair" beside its "single".',
            fix=Fix("Add the library's default pair template, which joins two texts and adds no token."),
        )
    if origin.format_version != "1.0":
        yield Finding(
            "refused-by-0.23",
            "warning",
            "This file is in format 2.0, which tokenizers 0.23 and the transformers releases built on it cannot read.",
            "Use tokenizers 1.x, or a copy in format 1.0.",
            fix=Fix("Save it in format 1.0, which has no place for role_to_token and control flags."),
        )


def check_1x(backend: Backend) -> Iterator[Finding]:
    spec = backend.spec
    if spec.origin.format != TOKENIZER_JSON:
        return
    if splits := [step for step in spec.pre_tokenizers if isinstance(step, Split) and step.pattern.string == ""]:
        is_mendable = all(step.behavior in ("Isolated", "Removed") and not step.invert for step in splits)
        edit = partial(editing.replace_pre_tokenizers, old=splits, new=split_on(r"[\s\S]"))
        yield Finding(
            "refused-by-1.x",
            "warning",
            "A Split pre-tokenizer has an empty pattern. Version 0.23 splits between characters, and 1.x refuses it.",
            r"Split on the regex [\s\S] with the behavior Isolated, which does the same in both.",
            fix=Fix(r"Split on [\s\S] instead of the empty pattern.", edit) if is_mendable else None,
        )
    causes = [*_unsupported_model(spec), *_unsupported_steps(spec.pre_tokenizers)]
    # A file in format 2.0 was written by 1.x, and its spec here is only our translation.
    if spec.origin.format_version == "1.0" and causes:
        yield Finding(
            "refused-by-1.x",
            "warning",
            f"tokenizers 1.x does not support {listed(causes)}, so it refuses this file.",
            "Install tokenizers<1 where this file is used, or change that part.",
        )


def _unsupported_model(spec: Spec) -> Iterator[str]:
    spelling, is_byte_level = spec.spelling, any(isinstance(step, ByteLevel) for step in spec.pre_tokenizers)
    if not isinstance(spec.model, BPE):
        if is_byte_level:
            yield f"a ByteLevel pre-tokenizer with a {spec.model.type} model"
        return
    if spec.dropout:
        yield "dropout"
    covers_all = is_byte_level and spec.missing_bytes <= NEVER_IN_UTF8 and not spelling.prefix + spelling.suffix
    if spec.failure and not covers_all:
        yield "an unknown token that is not in the vocabulary"
    has_some = spelling.byte_fallback and any(piece in spec.vocab for piece in FALLBACK_PIECES)
    if has_some and not is_byte_level and missing_fallbacks(spec):
        yield "byte fallback with only some of the byte tokens"


def _unsupported_steps(steps: Sequence[PreTokenizer]) -> Iterator[str]:
    """1.x turns Metaspace and ByteLevel into other parts, which it can do only where they stand first and last."""
    if steps and isinstance(steps[0], Metaspace) and not steps[0].split:
        steps = steps[1:]  # it becomes a normalizer, and the next step is first
    if byte_level := next((step for step in steps if isinstance(step, ByteLevel)), None):
        if byte_level.add_prefix_space and len(steps) > 1:
            yield "ByteLevel's add_prefix_space beside other pre-tokenizers"
        # It does convert some ways of splitting digits.
        for step in steps[steps.index(byte_level) + 1 :]:
            if not isinstance(step, Digits) and not (isinstance(step, Split) and step.pattern.text.startswith("[0-9]")):
                yield f"a {step.type} pre-tokenizer after ByteLevel"
    match steps:
        case [WhitespaceSplit(), Metaspace(_, scheme, splits), *later]:
            is_convertible = scheme == "always" and splits
        case _:
            is_convertible, later = True, list(steps[1:])
    if any(isinstance(step, Metaspace) for step in later):
        yield "a Metaspace pre-tokenizer after another pre-tokenizer"
    if not is_convertible:
        yield "WhitespaceSplit before a Metaspace that does not always prepend and split"
