"""Draw up a tokenizer's Outline. No text goes through its pipeline, so this works for one that cannot encode."""

from itertools import product

from explorer.tokenizer.backend.failures import attempt
from explorer.tokenizer.backend.library import Backend, build, once_per_backend
from explorer.tokenizer.components import (
    LARGEST_ID,
    BertPreTokenizer,
    ByteLevel,
    Replace,
    RobertaProcessing,
    Split,
    Whitespace,
    WhitespaceSplit,
)
from explorer.tokenizer.outline import ModelFacts, OffsetRules, Outline, Slot, Template
from explorer.tokenizer.pieces import Kind, Piece
from explorer.tokenizer.spec import Spec, WordLevel

# Ids that no real vocabulary uses, to stand for the two input sequences.
_STAND_INS = {"A": LARGEST_ID - 1, "B": LARGEST_ID}


@once_per_backend
def outline(backend: Backend) -> Outline:
    spec = backend.spec
    templates = {settings: _template(spec, *settings) for settings in product((False, True), (False, True))}
    frame_ids = {slot.id for slots in templates.values() for slot in slots or ()}
    if spec.padding:
        frame_ids.add(spec.padding.pad_id)
    special = {key: token.content for key, token in backend.added.items() if token.special}
    special |= {spec.vocab[name]: name for name in spec.origin.controls}
    return Outline(
        model=spec.model.type,
        vocab_size=len(spec.model.vocab)
        + sum(not backend.is_in_model(token.content) for token in backend.added.values()),
        merges=len(spec.merges),
        spelling=spec.spelling,
        stages={stage: tuple(step.type for step in steps) for stage, steps in spec.stages.items()},
        special_tokens=dict(sorted(special.items())),
        templates=templates,
        frame_pieces={key: backend.piece(key) or Piece(f"<no token {key}>", b"", Kind.SPECIAL) for key in frame_ids},
        truncation=spec.truncation,
        padding=spec.padding,
        failure=spec.failure,
        cuts=backend.cuts,
        offset_rules=_offset_rules(backend),
        suspect=_suspect(spec),
        format=spec.origin.format,
        library=spec.origin.library,
        has_native=spec.origin.open_native is not None,
        doubts=spec.origin.doubts,
        states_frame=spec.origin.states_frame,
        controls=spec.origin.controls,
        facts=_facts(backend) if spec.config else None,
        config=spec.config,
    )


def _offset_rules(backend: Backend) -> OffsetRules:
    spec = backend.spec
    return OffsetRules(
        any(isinstance(step, Whitespace | WhitespaceSplit | BertPreTokenizer) for step in spec.pre_tokenizers),
        any(isinstance(step, ByteLevel | RobertaProcessing) and step.trim_offsets for step in spec.post_processors),
        tuple(key for key, token in backend.added.items() if token.lstrip),
        tuple(key for key, token in backend.added.items() if token.rstrip),
    )


def _facts(backend: Backend) -> ModelFacts:
    config = backend.spec.config

    def tokens(role: str) -> dict[int, str]:
        name = config.token(role)
        named = [] if name is None or (token_id := backend.id_of(name)) is None else [token_id]
        ids = [*named, *config.ids(role)] if role == "eos_token" else named or config.ids(role)[:1]
        return {each: piece.raw for each, piece in backend.pieces(ids).items()}

    bos, eos, pad = map(tokens, ("bos_token", "eos_token", "pad_token"))
    return ModelFacts(bos, eos, pad, config.context_length, tuple(config.chat_templates))


def _template(spec: Spec, pair: bool, add_special_tokens: bool) -> Template | None:
    """See what the library's post-processor makes of one-token sequences."""
    alone = Spec(model=WordLevel(_STAND_INS, "A"), post_processors=spec.post_processors)
    encoding = attempt(lambda: build(alone).encode("A", "B" if pair else None, add_special_tokens=add_special_tokens))
    if isinstance(encoding, BaseException):
        return None
    sequences = {token_id: sequence for sequence, token_id in enumerate(_STAND_INS.values())}
    return tuple(
        Slot(sequences.get(each), each, type_id) for each, type_id in zip(encoding.ids, encoding.type_ids, strict=True)
    )


def _suspect(spec: Spec) -> str:
    if any(isinstance(step, Replace) and len(step.content) > len(step.pattern.text) + 1 for step in spec.normalizers):
        return "a Replace normalizer that makes the text grow"
    if any(isinstance(step, Replace | Split) and step.pattern.regex is not None for step in spec.before_model):
        return "a regex in its pipeline that backtracks"
    return "a very long run of text that it cannot split into words"
