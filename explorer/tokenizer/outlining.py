"""Draw up a tokenizer's Outline. No text goes through its pipeline, so this works for one that cannot encode."""

from typing import get_args

from explorer.errors import ExplorerError
from explorer.tokenizer.components import Stage, before_model, components, pattern_of
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine, build, library_failure_as
from explorer.tokenizer.outline import Outline, Slot, Template
from explorer.tokenizer.pieces import Kind, Piece

# Ids that no real vocabulary uses, to stand for the two input sequences.
_STAND_INS = {"A": 2**32 - 2, "B": 2**32 - 1}


def outline(engine: Engine) -> Outline:
    config = engine.config
    templates = {
        (pair, special): _template(config, pair, special) for pair in (False, True) for special in (False, True)
    }
    frame_ids = {slot.id for slots in templates.values() if not isinstance(slots, str) for slot in slots}
    if config["padding"]:
        frame_ids.add(config["padding"]["pad_id"])
    model = engine.library.model
    only_added = sum(model.token_to_id(token.content) is None for token in engine.added.values())
    return Outline(
        model=engine.model["type"],
        vocab_size=len(engine.model["vocab"]) + only_added,
        merges=len(engine.model.get("merges", ())),
        spelling=engine.spelling,
        stages={stage: tuple(step["type"] for step in components(config, stage)) for stage in get_args(Stage)},
        special_tokens={key: token.content for key, token in sorted(engine.added.items()) if token.special},
        templates=templates,
        frame_pieces={key: engine.piece(key) or Piece(f"<no token {key}>", b"", Kind.SPECIAL) for key in frame_ids},
        truncation=config["truncation"],
        padding=config["padding"],
        failure=engine.failure,
        cuts=engine.derived(find_cuts),
        suspect=_suspect(config),
    )


def _template(config: Config, pair: bool, add_special_tokens: bool) -> Template | str:
    """See what the library's post-processor makes of one-token sequences."""
    model = {"type": "WordLevel", "vocab": _STAND_INS, "unk_token": "A"}
    problem = (
        "The tokenizers library cannot apply this file's template: it names a special token or a sequence that is "
        "not there. Turn template tokens off, or mend the post-processor."
    )
    try:
        with library_failure_as(lambda _: problem):
            tokenizer = build({"model": model, "post_processor": config["post_processor"]})
            encoding = tokenizer.encode("A", "B" if pair else None, add_special_tokens=add_special_tokens)
    except ExplorerError:
        return problem
    sequences = {token_id: sequence for sequence, token_id in enumerate(_STAND_INS.values())}
    return tuple(
        Slot(sequences.get(token_id), token_id, type_id)
        for token_id, type_id in zip(encoding.ids, encoding.type_ids, strict=True)
    )


def _suspect(config: Config) -> str:
    steps = [step for step in before_model(config) if "pattern" in step]
    if any(step["type"] == "Replace" and len(step["content"]) > len(pattern_of(step)[0]) + 1 for step in steps):
        return "a Replace normalizer that makes the text grow"
    if any(pattern_of(step)[1] for step in steps):
        return "a regex in its pipeline that backtracks"
    return "a very long stretch of text that it cannot split into words"
