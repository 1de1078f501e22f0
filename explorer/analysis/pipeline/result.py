"""All the stages together. Those from the model's tokens to the model's input need no worker, and are made here."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from explorer.analysis.decoding.records import RoundTrip
from explorer.analysis.decoding.result import round_trip
from explorer.analysis.pipeline.stages import Item, Stage, say
from explorer.analysis.pipeline.worker.after_model import decoder_stages, model_and_post_processors
from explorer.analysis.pipeline.worker.before_model import stages_before_model
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.tables import DataFrame, data_frame
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import Kind

# Each stage is one pass over the text. The budget allows for this many.
_USUAL_PASSES = 4


@dataclass(frozen=True, eq=False, repr=False)
class Pipeline(Displayable, view="pipeline:pipeline_body"):
    stages: list[Stage]
    segmentation: Segmentation  # what the model made of the text, before the post-processor
    round_trip: RoundTrip | None  # None if the decoder fails

    def __repr__(self) -> str:
        present = " → ".join(f"{stage.name} ({stage.component})" for stage in self.stages if stage.component)
        return f"<Pipeline of {self.segmentation.tokenizer.name}: {present}>"

    @property
    def table(self) -> DataFrame:
        """One row a stage. Its output is a list of parts of the text, pre-tokens or pieces."""
        rows = [
            (stage.name, stage.component, str(stage.sentence), stage.changed, _texts(stage), stage.problem)
            for stage in self.stages
        ]
        return data_frame(rows, columns=["stage", "component", "does", "changed", "output", "problem"])


def _texts(stage: Stage) -> list[str] | None:
    return None if stage.output is None else [item.text for item in stage.output if item.text]


def pipeline(tokenizer: Tokenizer, text: str) -> Pipeline:
    """What each stage of a tokenizer does, and what it makes of this text."""
    return follow(segment(tokenizer, text, add_special_tokens=False), len(text))


def follow(whole: Segmentation, end: int) -> Pipeline:
    """The stages' outputs are for the text up to `end`. Losses and the round trip are those of the whole text."""
    tokenizer, text, plain = whole.tokenizer, whole.text[:end], whole.plain_specials
    shown = whole if text == whole.text else segment(tokenizer, text, False, plain_specials=plain)
    before = tokenizer.run(stages_before_model, text, plain, chars=_USUAL_PASSES * len(text))
    model, *post_processors = tokenizer.run(model_and_post_processors)
    decoders = tokenizer.run(decoder_stages, shown.alignment.ids.tolist(), chars=_USUAL_PASSES * len(text))
    tokens = shown.alignment
    columns = zip(tokens.ids.tolist(), tokens.kinds.tolist(), strict=True)
    model = replace(model, output=[Item(tokens.pieces[each].raw, Kind(kind).label, each) for each, kind in columns])
    verdict = None
    with suppress(ExplorerError):  # the decoder's stage says why
        verdict = round_trip(whole)
    return Pipeline([*before, model, *framing_stages(whole, shown, post_processors), *decoders], whole, verdict)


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
