"""The stages after the model that need the spec or the library."""

from dataclasses import replace

from explorer.analysis.pipeline.stages import Item, Stage, say
from explorer.analysis.pipeline.worker import sentences
from explorer.tokenizer.backend import Backend, LibraryError, once_per_backend
from explorer.tokenizer.pieces import is_whole_text, readable
from explorer.tokenizer.spec import Spec

_REPLACEMENT = "\N{REPLACEMENT CHARACTER}"


def model_and_post_processors(backend: Backend) -> list[Stage]:
    """Still without their outputs, which a segmentation has."""
    spec = backend.spec
    post_processors = (Stage("template", step.type, sentences.of_post_processor(step)) for step in spec.post_processors)
    return [Stage("model", spec.model.type, sentences.of_model(spec)), *post_processors]


@once_per_backend
def _partial_decoders(backend: Backend) -> list[Backend]:
    steps = backend.spec.decoders
    return [Backend(Spec(decoders=steps[: index + 1])) for index in range(len(steps))]


def decoder_stages(backend: Backend, ids: list[int]) -> list[Stage]:
    """The text after each decoder, from the text's own tokens."""
    if not backend.spec.decoders:
        sentence = say("This file has no decoder, so the pieces are simply joined with spaces.")
        return [Stage("decoder", None, sentence, [Item(backend.decode(ids))])]
    known = [piece for piece in map(backend.piece, ids) if piece]
    pieces, data = [piece.raw for piece in known], b"".join(piece.data for piece in known)
    stages: list[Stage] = []
    before = "".join(pieces)
    for step, so_far in zip(backend.spec.decoders, _partial_decoders(backend), strict=True):
        stage = Stage("decoder", step.type, sentences.of_decoder(step))
        try:
            text = so_far.decode_pieces(pieces)
        except LibraryError as error:
            return [*stages, replace(stage, problem=str(error))]
        garbled = _REPLACEMENT in text and not (is_whole_text(data) and _REPLACEMENT.encode() in data)
        problem = "The library gives replacement characters here. These are the tokens' own bytes." if garbled else None
        shown = readable(data) if garbled else text
        stages.append(replace(stage, output=[Item(shown)], changed=text != before, problem=problem))
        before = text
    return stages
