"""Files that we can read, but that one of the library's two lines refuses. Measured on 0.23.3 and 1.0.1."""

from collections.abc import Iterator

from explorer.analysis.health.coverage import missing_fallbacks
from explorer.analysis.health.finding import Finding, Fix, listed, quoted
from explorer.tokenizer.components import components, pattern_of
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import FALLBACK_PIECES, NEVER_IN_UTF8

_ANY_CHARACTER = {"Regex": r"[\s\S]"}
# A repaired copy is always clean JSON in format 1.0, so these need no edit.
ALWAYS_REPAIRED = ("refused-file", "refused-by-0.23")


def check_file(engine: Engine) -> Iterator[Finding]:
    document = engine.document
    extras = [f"top-level keys that the library does not know ({quoted(document.extra_keys)})"]
    if causes := [*document.wrappers, *extras * bool(document.extra_keys)]:
        yield Finding(
            "refused-file",
            "error",
            f"This file has {listed(causes)}, so Tokenizer.from_file fails on it, although it opens here."
            + " What the extra keys say is ignored, and may matter to the program that wrote them."
            * bool(document.extra_keys),
            "Save it as plain UTF-8 JSON with only the library's own keys and settings.",
            fix=Fix(f"Save it without {listed(causes)}."),
        )
    if document.format_version != "1.0":
        yield Finding(
            "refused-by-0.23",
            "warning",
            "This file is in format 2.0, which tokenizers 0.23 and the transformers releases built on it cannot read.",
            "Use tokenizers 1.x, or a copy in format 1.0.",
            fix=Fix("Save it in format 1.0, which has no place for role_to_token and control flags."),
        )


def check_version_1(engine: Engine) -> Iterator[Finding]:
    steps = components(engine.config, "pre_tokenizer")
    if splits := list(filter(_is_empty_split, steps)):
        is_mendable = all(step["behavior"] in ("Isolated", "Removed") and not step["invert"] for step in splits)
        yield Finding(
            "refused-by-1.x",
            "warning",
            "A Split pre-tokenizer has an empty pattern. Version 0.23 splits between characters, and 1.x refuses it.",
            r"Split on the regex [\s\S] with the behavior Isolated, which does the same in both.",
            fix=Fix(r"Split on [\s\S] instead of the empty pattern.", (_split_by_regex,)) if is_mendable else None,
        )
    is_byte_level = any(step["type"] == "ByteLevel" for step in steps)
    causes = [*_unsupported_model(engine, is_byte_level), *_unsupported_steps(steps)]
    # A file in format 2.0 was written by 1.x, and its config here is only our translation.
    if engine.document.format_version == "1.0" and causes:
        yield Finding(
            "refused-by-1.x",
            "warning",
            f"tokenizers 1.x does not support {listed(causes)}, so it refuses this file.",
            "Install tokenizers<1 where this file is used, or change that part.",
        )


def _is_empty_split(step: Config) -> bool:
    return step["type"] == "Split" and pattern_of(step) == ("", False)


def _split_by_regex(_: Engine, config: Config) -> None:
    for step in filter(_is_empty_split, components(config, "pre_tokenizer")):
        step |= {"pattern": _ANY_CHARACTER, "behavior": "Isolated"}


def _unsupported_model(engine: Engine, is_byte_level: bool) -> Iterator[str]:
    model, spelling = engine.model, engine.spelling
    if model["type"] != "BPE":
        yield from [f"a ByteLevel pre-tokenizer with a {model['type']} model"] * is_byte_level
        return
    if model["dropout"]:
        yield "dropout"
    covers_all = is_byte_level and engine.missing_bytes <= NEVER_IN_UTF8 and not spelling.prefix + spelling.suffix
    if engine.failure and not covers_all:
        yield "an unknown token that is not in the vocabulary"
    has_some = spelling.byte_fallback and any(piece in engine.vocab for piece in FALLBACK_PIECES)
    if has_some and not is_byte_level and missing_fallbacks(engine):
        yield "byte fallback with only some of the byte tokens"


def _unsupported_steps(steps: list[Config]) -> Iterator[str]:
    """1.x turns Metaspace and ByteLevel into other parts, which it can do only where they stand first and last."""
    if steps and steps[0]["type"] == "Metaspace" and not steps[0]["split"]:
        steps = steps[1:]  # it becomes a normalizer, and the next step is first
    types = [step["type"] for step in steps]
    if "ByteLevel" in types:
        position = types.index("ByteLevel")
        if steps[position]["add_prefix_space"] and len(steps) > 1:
            yield "ByteLevel's add_prefix_space beside other pre-tokenizers"
        # It does convert some ways of splitting digits.
        for step in steps[position + 1 :]:
            if step["type"] != "Digits" and not (step["type"] == "Split" and pattern_of(step)[0].startswith("[0-9]")):
                yield f"a {step['type']} pre-tokenizer after ByteLevel"
    after_split = types[:2] == ["WhitespaceSplit", "Metaspace"]
    if "Metaspace" in types[1 + after_split :]:
        yield "a Metaspace pre-tokenizer after another pre-tokenizer"
    if after_split and (steps[1]["prepend_scheme"] != "always" or not steps[1]["split"]):
        yield "WhitespaceSplit before a Metaspace that does not always prepend and split"
