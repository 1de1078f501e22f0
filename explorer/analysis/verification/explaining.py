"""The first stage at which two tokenizers part on a text, and what each does there."""

from functools import partial
from itertools import accumulate
from typing import NamedTuple

from explorer.analysis.verification.records import Example, Journey, NamedStep, StageName
from explorer.analysis.verification.sides import Contender, Contenders
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.outline import Template
from explorer.wording import quote

_MISFIT = (
    "{} cuts pieces of its own vocabulary apart, so its pre-tokenizer or regex does not fit that vocabulary: restore "
    "the one that it was trained with."
)


class _Taken(NamedTuple):
    """One side's way with the text."""

    side: Contender
    journey: Journey


def examples(sides: Contenders, texts: list[str]) -> list[Example]:
    found = []
    for text, first, second in zip(texts, sides.first.journeys(texts), sides.second.journeys(texts), strict=True):
        stage, reasons = _parting(_Taken(sides.first, first), _Taken(sides.second, second))
        pairs = (first.ids, second.ids), (first.pieces, second.pieces), (first.decoded, second.decoded)
        found.append(Example(text, stage, tuple(reasons), *pairs))
    return found


def _parting(first: _Taken, second: _Taken) -> tuple[StageName, list[str]]:
    a, b = first.journey, second.journey
    steps = partial(_steps_apart, first, second)
    if a.ids == b.ids:
        return "decoder", steps("decoder") or ["Equal ids decode to other texts."]
    if a.ids is None or b.ids is None:
        return "model", [f"{(first if a.ids is None else second).side.name} fails on some texts."]
    if reason := _added_tokens_apart(first, second):
        return "added tokens", [reason]
    if b"".join(a.pre_tokens) != b"".join(b.pre_tokens):
        if a.normalized != b.normalized:
            return "normalizer", steps("normalizer") or ["Their libraries apply the same rules differently."]
        return "pre-tokenizer", steps("pre-tokenizer") or ["They drop or add other characters."]
    if a.tokens == b.tokens:
        return "vocabulary", ["The same tokens have other ids."]
    crossing = [(first, _cut_apart(a, b)), (second, _cut_apart(b, a))]
    if any(token for _, token in crossing):
        misfits = [_MISFIT.format(cutter.side.name) for cutter, token in crossing if _is_own_piece(cutter, token)]
        return "pre-tokenizer", (steps("pre-tokenizer") or ["Their libraries cut it differently."]) + misfits
    return "model", _models_apart(first, second)


def _steps_apart(first: _Taken, second: _Taken, stage: str) -> list[str]:
    """The steps that act on the text, and that the other side does not have."""
    sentences = []
    for ours, theirs in ((first, second), (second, first)):
        shared = {step.settings for step in theirs.side.steps[stage]}
        for step in ours.journey.acting.get(stage, []):
            if step.settings not in shared and (sentence := _blame(step, ours, theirs)):
                sentences.append(sentence)
    return list(dict.fromkeys(sentences))


def _blame(step: NamedStep, ours: _Taken, theirs: _Taken) -> str:
    """Nothing, where the other side's Metaspace does the same."""
    has_metaspace = "Metaspace" in theirs.side.tokenizer.outline.stages["pre_tokenizer"]
    if has_metaspace and step.role == "marks spaces":
        return ""
    if has_metaspace and step.role == "prepends":
        seen = [b"".join(each.journey.pre_tokens) for each in (ours, theirs)]
        if seen[0].count(b" ") <= seen[1].count(b" "):
            return ""
        always = f"{ours.side.name} always puts a space mark first ({step.label})"
        return f"{always}, and the Metaspace of {theirs.side.name} does not."
    return f"Only {ours.side.name} has {step.label}."


def _added_tokens_apart(first: _Taken, second: _Taken) -> str:
    for ours, theirs in ((first, second), (second, first)):
        matched = [content for content, _, _ in theirs.journey.added]
        for content, _, _ in ours.journey.added:
            # What is an added token to one may be a piece of the model to the other.
            if content not in matched and content not in theirs.journey.pieces:
                return f"Only {ours.side.name} takes {quote(content)} as one token here."
    for (content, start, end), (other, *span) in zip(first.journey.added, second.journey.added, strict=False):
        if content == other and [start, end] != span:
            greedy = first if end - start > span[1] - span[0] else second
            return f"Only in {greedy.side.name} does {quote(content)} take the whitespace beside it."
    return ""


def _cut_apart(cutter: Journey, other: Journey) -> bytes | None:
    """A token of the other side that reaches across one of this side's cuts."""
    if b"".join(other.tokens) != b"".join(other.pre_tokens):  # with unknown or lost text, lengths say nothing
        return b"".join(other.tokens) if len(cutter.pre_tokens) > len(other.pre_tokens) else None
    cuts = list(accumulate(map(len, cutter.pre_tokens)))
    ends = accumulate(map(len, other.tokens))
    return next(
        (
            token
            for token, end in zip(other.tokens, ends, strict=True)
            if any(end - len(token) < cut < end for cut in cuts)
        ),
        None,
    )


def _is_own_piece(cutter: _Taken, token: bytes | None) -> bool:
    """Whether the side cuts apart the whole text, though that is one of its pieces. Training could not have made it."""
    return token == b"".join(cutter.journey.pre_tokens) and token in cutter.side.meanings


def _models_apart(first: _Taken, second: _Taken) -> list[str]:
    kinds = [each.side.tokenizer.outline.model for each in (first, second)]
    if kinds[0] != kinds[1]:
        return [f"{first.side.name} is a {kinds[0]}, and {second.side.name} a {kinds[1]}."]
    lacking = [
        f"{theirs.side.name} lacks pieces that {ours.side.name} has."
        for ours, theirs in ((first, second), (second, first))
        if not theirs.side.meanings.issuperset(ours.journey.tokens)
    ]
    return lacking or [
        "Both have the pieces, but their merges or scores choose others.",
        *_steps_apart(first, second, "model"),
    ]


def frames_apart(sides: Contenders) -> str:
    """How the tokens that they put around a text differ, or nothing. Only a tokenizer.json speaks of pairs."""
    outlines = [side.tokenizer.outline for side in sides]
    if not all(outline.states_frame for outline in outlines):
        return ""
    for is_pair in (False, True) if all(outline.format == TOKENIZER_JSON for outline in outlines) else (False,):
        first, second = (outline.templates[is_pair, True] for outline in outlines)
        if _ids_in(first) != _ids_in(second):
            ours, theirs = _laid_out(sides.first, first), _laid_out(sides.second, second)
            opening = "For a pair of texts, " if is_pair else ""
            return f"{opening}{sides.first.name} gives {ours}; {sides.second.name} gives {theirs}."
    return ""


def _ids_in(template: Template | None) -> list[int] | None:
    return None if template is None else [slot.id for slot in template]


def _laid_out(side: Contender, template: Template | None) -> str:
    if template is None:
        return "an error"
    pieces, texts = side.tokenizer.outline.frame_pieces, ("the text", "the second text")
    parts = (
        f"{quote(pieces[slot.id].raw)} ({slot.id})" if slot.sequence is None else texts[slot.sequence]
        for slot in template
    )
    return ", then ".join(parts) if len(template) > 1 else f"{''.join(parts)} alone"
