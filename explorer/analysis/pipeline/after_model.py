"""From the model's tokens to the model's input, and back through the decoder."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from explorer.analysis.pipeline import sentences
from explorer.analysis.pipeline.stages import Item, Sentence, Stage, say
from explorer.analysis.segmentation import Segmentation
from explorer.errors import ExplorerError
from explorer.tokenizer.components import components
from explorer.tokenizer.engine import Engine, build, library_failure_as
from explorer.tokenizer.pieces import Kind, is_whole_text, readable

_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


def model_output(segmentation: Segmentation) -> list[Item]:
    tokens = segmentation.alignment
    columns = zip(tokens.ids.tolist(), tokens.kinds.tolist(), strict=True)
    return [Item(tokens.pieces[token_id].raw, Kind(kind).label, token_id) for token_id, kind in columns]


def template_sentences(engine: Engine) -> list[tuple[str, Sentence]]:
    return [(step["type"], sentences.of_template(step)) for step in components(engine.config, "post_processor")]


def framing_stages(
    whole: Segmentation, segmentation: Segmentation, steps: list[tuple[str, Sentence]]
) -> Iterator[Stage]:
    """Truncation and padding are described if the file has them. Like everywhere else, they are not applied.

    Their effect is that on the `whole` text, of which `segmentation` may be only the beginning.
    """
    outline = segmentation.tokenizer.outline
    stages = [Stage("template", kind, sentence) for kind, sentence in steps]
    try:
        framed = replace(segmentation, add_special_tokens=True)
    except ExplorerError as error:
        yield from (*stages[:-1], replace(stages[-1], problem=str(error)))
        return
    whole = replace(whole, add_special_tokens=True)
    sized = whole.model_input
    if truncation := outline.truncation:
        cut, side = whole.count - (sized.length - sized.padding), truncation["direction"].lower()
        words = f"Cuts from the {side} to {truncation['max_length']:,} tokens, the template's included."
        problem = sized.failure and f"The real tokenizer would fail here: {sized.failure}."
        effect = f" This text would lose {cut:,}; the stages below keep them." * bool(cut)
        yield Stage("truncation", "saved in the file", say(words + effect), changed=bool(cut), problem=problem)
    if stages:
        output = [Item(token.piece, token.kind, token.id) for token in framed.rows()]
        changed = framed.ids != segmentation.alignment.ids.tolist()
        yield from (*stages[:-1], replace(stages[-1], output=output, changed=changed))
    else:
        yield Stage("template", None, say("This file has no template, so no tokens are added."), changed=False)
    if padding := outline.padding:
        fixed, multiple = padding["strategy"], padding["pad_to_multiple_of"]
        goal = f"{fixed['Fixed']:,} tokens" if isinstance(fixed, dict) else "the longest text of a batch"
        goal += f", rounded up to a multiple of {multiple:,}" if multiple else ""
        effect = f" This text would get {sized.padding:,}." * bool(sized.padding)
        sentence = say(f"Adds {{}} on the {padding['direction'].lower()}, up to {goal}.{effect}", padding["pad_token"])
        yield Stage("padding", "saved in the file", sentence, changed=bool(sized.padding))


def _partial_decoders(engine: Engine) -> list[Any]:
    steps = components(engine.config, "decoder")
    return [build({"decoder": {"type": "Sequence", "decoders": steps[: n + 1]}}).decoder for n in range(len(steps))]


def decoder_stages(engine: Engine, ids: list[int]) -> list[Stage]:
    """The text after each decoder, from the text's own tokens."""
    known = [piece for piece in map(engine.piece, ids) if piece]
    pieces, data = [piece.raw for piece in known], b"".join(piece.data for piece in known)
    if not (steps := components(engine.config, "decoder")):
        joined = engine.decode(ids)
        sentence = say("This file has no decoder, so the pieces are simply joined with spaces.")
        return [Stage("decoder", None, sentence, [Item(joined)])]
    stages: list[Stage] = []
    before = "".join(pieces)
    for step, decoder in zip(steps, engine.derived(_partial_decoders), strict=True):
        stage = Stage("decoder", step["type"], sentences.of_decoder(step))
        try:
            with library_failure_as(lambda message: engine.describe_crash("decoder", message)):
                text = decoder.decode(pieces)
        except ExplorerError as error:
            return [*stages, replace(stage, problem=str(error))]
        garbled = _REPLACEMENT in text and not (is_whole_text(data) and _REPLACEMENT.encode() in data)
        problem = "The library gives replacement characters here. These are the tokens' own bytes." if garbled else None
        shown = readable(data) if garbled else text
        stages.append(replace(stage, output=[Item(shown)], changed=text != before, problem=problem))
        before = text
    return stages
