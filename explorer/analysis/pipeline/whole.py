"""All the stages together."""

from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from explorer.analysis.decoding import RoundTrip, round_trip
from explorer.analysis.pipeline import sentences
from explorer.analysis.pipeline.after_model import decoder_stages, framing_stages, model_output, template_sentences
from explorer.analysis.pipeline.before_model import stages_before_model
from explorer.analysis.pipeline.stages import Sentence, Stage
from explorer.analysis.segmentation import Segmentation, segment
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer

if TYPE_CHECKING:
    import pandas as pd

# Each stage is one pass over the text. The budget allows for this many.
_USUAL_PASSES = 4


@dataclass(frozen=True, eq=False, repr=False)
class Pipeline(Displayable):
    view = "explorer.views.pipeline:pipeline_html"

    stages: list[Stage]
    segmentation: Segmentation  # what the model made of the text, before the template
    round_trip: RoundTrip | None  # None if the decoder fails

    def __repr__(self) -> str:
        present = " → ".join(f"{stage.name} ({stage.component})" for stage in self.stages if stage.component)
        return f"<Pipeline of {self.segmentation.tokenizer.name}: {present}>"

    @property
    def table(self) -> "pd.DataFrame":
        """One row a stage. Its output is a list of stretches of text, words or pieces."""
        import pandas as pd  # slow to import, and workers do without it

        rows = [
            (stage.name, stage.component, str(stage.sentence), stage.changed, _texts(stage), stage.problem)
            for stage in self.stages
        ]
        return pd.DataFrame(rows, columns=["stage", "component", "does", "changed", "output", "problem"])


def _texts(stage: Stage) -> list[str] | None:
    return None if stage.output is None else [item.text for item in stage.output if item.text]


def _run(
    engine: Engine, text: str, ids: list[int], plain_specials: bool
) -> tuple[list[Stage], Sentence, list[tuple[str, Sentence]], list[Stage]]:
    before = stages_before_model(engine, text, plain_specials)
    return before, sentences.of_model(engine), template_sentences(engine), decoder_stages(engine, ids)


def pipeline(tokenizer: Tokenizer, text: str) -> Pipeline:
    """What each stage of a tokenizer does, and what it makes of this text."""
    return follow(segment(tokenizer, text, add_special_tokens=False), len(text))


def follow(whole: Segmentation, end: int) -> Pipeline:
    """The stages' outputs are for the text up to `end`. Losses and the round trip are those of the whole text."""
    tokenizer, text, plain = whole.tokenizer, whole.text[:end], whole.plain_specials
    shown = whole if text == whole.text else segment(tokenizer, text, False, plain_specials=plain)
    ids = shown.alignment.ids.tolist()
    before, of_model, templates, decoders = tokenizer.run(_run, text, ids, plain, chars=_USUAL_PASSES * len(text))
    model = Stage("model", tokenizer.outline.model, of_model, model_output(shown))
    verdict = None
    with suppress(ExplorerError):  # the decoder's stage says why
        verdict = round_trip(whole)
    return Pipeline([*before, model, *framing_stages(whole, shown, templates), *decoders], whole, verdict)
