"""From the model's tokens to the model's input: truncation, the post-processor and padding."""

from collections.abc import Iterator
from dataclasses import replace

from explorer.analysis.pipeline.stages import Item, Stage, say
from explorer.analysis.segmentation.result import Segmentation
from explorer.errors import ExplorerError


def framing_stages(whole: Segmentation, segmentation: Segmentation, stages: list[Stage]) -> Iterator[Stage]:
    """Truncation and padding are described if the file has them. Like everywhere else, they are not applied.

    Their effect is that on the `whole` text, of which `segmentation` may be only the beginning.
    `stages` are those of the post-processor.
    """
    outline = segmentation.tokenizer.outline
    try:
        framed = replace(segmentation, add_special_tokens=True)
    except ExplorerError as error:
        yield from (*stages[:-1], replace(stages[-1], problem=str(error)))
        return
    whole = replace(whole, add_special_tokens=True)
    sized = whole.model_input
    if truncation := outline.truncation:
        cut, side = whole.count - (sized.length - sized.padding), truncation.direction.lower()
        words = f"Cuts from the {side} to {truncation.max_length:,} tokens, the post-processor's included."
        problem = sized.failure and f"The real tokenizer would fail here: {sized.failure}."
        effect = f" This text would lose {cut:,}; the stages below keep them." if cut else ""
        yield Stage("truncation", "saved in the file", say(words + effect), changed=bool(cut), problem=problem)
    if stages:
        output = [Item(token.piece, token.kind, token.id) for token in framed.rows()]
        changed = framed.ids != segmentation.alignment.ids.tolist()
        yield from (*stages[:-1], replace(stages[-1], output=output, changed=changed))
    else:
        yield Stage("template", None, say("This file has no post-processor, so no tokens are added."), changed=False)
    if padding := outline.padding:
        fixed, multiple = padding.fixed_length, padding.pad_to_multiple_of
        goal = "the longest text of a batch" if fixed is None else f"{fixed:,} tokens"
        goal += f", rounded up to a multiple of {multiple:,}" if multiple else ""
        effect = f" This text would get {sized.padding:,}." if sized.padding else ""
        sentence = say(f"Adds {{}} on the {padding.direction.lower()}, up to {goal}.{effect}", padding.pad_token)
        yield Stage("padding", "saved in the file", sentence, changed=bool(sized.padding))
