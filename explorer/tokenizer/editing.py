"""Changes to a spec. Each gives a new spec, in which every existing token keeps its id.

`added_ids` has the id that the library gives each added token, which need not be the one in the file.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import structs

from explorer.tokenizer.components import (
    BertProcessing,
    ByteLevel,
    PostProcessor,
    PreTokenizer,
    SequenceSlot,
    TemplateItem,
    TemplateProcessing,
    TemplateToken,
    TokenAndId,
    TokenSlot,
)
from explorer.tokenizer.spec import AddedToken, Spec, Unigram

Edit = Callable[[Spec], Spec]


def edited(spec: Spec, edits: Iterable[Edit]) -> Spec:
    for edit in edits:
        spec = edit(spec)
    return spec


def add_pieces(spec: Spec, pieces: Sequence[str], added_ids: Mapping[str, int]) -> Spec:
    """After the last id. The library numbers added tokens from the end of the vocabulary, so they join it first."""
    model = spec.model
    if isinstance(model, Unigram):
        lowest = min((score for _, score in model.vocab), default=0.0)
        new = [(piece, lowest) for piece in dict.fromkeys([*added_ids, *pieces]) if piece not in spec.vocab]
        model = structs.replace(model, vocab=model.vocab + new)
    else:
        vocab = {**model.vocab, **added_ids}
        missing = [piece for piece in pieces if piece not in vocab]
        vocab |= {piece: token_id for token_id, piece in enumerate(missing, max(vocab.values(), default=-1) + 1)}
        model = structs.replace(model, vocab=vocab)
    return write_added_ids(replace(spec, model=model), added_ids)


def set_unknown_token(spec: Spec, piece: str, added_ids: Mapping[str, int]) -> Spec:
    spec = add_pieces(spec, [piece], added_ids)
    is_by_id = isinstance(spec.model, Unigram)
    return change_model(spec, unk_id=spec.vocab[piece]) if is_by_id else change_model(spec, unk_token=piece)


def write_added_ids(spec: Spec, added_ids: Mapping[str, int]) -> Spec:
    tokens = (structs.replace(token, id=added_ids.get(token.content, token.id)) for token in spec.added_tokens)
    return replace(spec, added_tokens=tuple(tokens))


def register_as_special(spec: Spec, pieces: Sequence[str]) -> Spec:
    new = (AddedToken.as_typed(spec.vocab[piece], piece) for piece in pieces)
    return replace(spec, added_tokens=(*spec.added_tokens, *new))


def change_added_tokens(spec: Spec, contents: Collection[str], **flags: bool) -> Spec:
    tokens = (structs.replace(token, **flags) if token.content in contents else token for token in spec.added_tokens)
    return replace(spec, added_tokens=tuple(tokens))


def drop_empty_added_tokens(spec: Spec) -> Spec:
    return replace(spec, added_tokens=tuple(token for token in spec.added_tokens if token.content))


def change_model(spec: Spec, **settings: object) -> Spec:
    return replace(spec, model=structs.replace(spec.model, **settings))


def drop_duplicate_merges(spec: Spec) -> Spec:
    return change_model(spec, merges=list(map(spec.merges.pair, spec.merges.in_force)))


def set_pad_id(spec: Spec, pad_id: int) -> Spec:
    return replace(spec, padding=spec.padding and structs.replace(spec.padding, pad_id=pad_id))


def drop_stride(spec: Spec) -> Spec:
    return replace(spec, truncation=spec.truncation and structs.replace(spec.truncation, stride=0))


def replace_pre_tokenizers(spec: Spec, old: Collection[PreTokenizer], new: PreTokenizer) -> Spec:
    return replace(spec, pre_tokenizers=tuple(new if step in old else step for step in spec.pre_tokenizers))


def renumber_post_processors(spec: Spec, ids: Mapping[str, int]) -> Spec:
    """Give these tokens these ids, wherever a post-processor names them."""

    def renumbered(token: TemplateToken) -> TemplateToken:
        named = list(map(ids.get, token.tokens, token.ids, strict=False))
        return structs.replace(token, ids=named + token.ids[len(named) :])

    def changed(step: PostProcessor) -> PostProcessor:
        if isinstance(step, BertProcessing):
            return structs.replace(step, sep=(step.sep[0], ids.get(*step.sep)), cls=(step.cls[0], ids.get(*step.cls)))
        if isinstance(step, TemplateProcessing):
            tokens = {name: renumbered(token) for name, token in step.special_tokens.items()}
            return structs.replace(step, special_tokens=tokens)
        return step

    return replace(spec, post_processors=tuple(map(changed, spec.post_processors)))


def put_around_text(spec: Spec, before: Sequence[TokenAndId], after: Sequence[TokenAndId]) -> Spec:
    """Have the post-processor put these tokens around each text, in place of any that it put there."""

    def items(sequence: Literal["A", "B"], type_id: int) -> list[TemplateItem]:
        first, last = (
            [TemplateItem(special_token=TokenSlot(name, type_id)) for name, _ in side] for side in (before, after)
        )
        return [*first, TemplateItem(sequence=SequenceSlot(sequence, type_id)), *last]

    table = {name: TemplateToken(name, [token_id], [name]) for name, token_id in [*before, *after]}
    template = [TemplateProcessing(items("A", 0), items("A", 0) + items("B", 1), table)] if table else []
    kept = [step for step in spec.post_processors if isinstance(step, ByteLevel)]
    return replace(spec, post_processors=(*kept, *template))


def change_settings(spec: Spec, settings: Mapping[str, object]) -> Spec:
    """Those of tokenizer_config.json."""
    return replace(spec, config=replace(spec.config, settings={**spec.config.settings, **settings}))


def set_pad_token(spec: Spec, content: str, token_id: int) -> Spec:
    """In every file that names one."""
    model, generation = (
        {**part, "pad_token_id": token_id} if "pad_token_id" in part else part
        for part in (spec.config.model, spec.config.generation)
    )
    padding = spec.padding and structs.replace(spec.padding, pad_token=content, pad_id=token_id)
    spec = replace(spec, padding=padding, config=replace(spec.config, model=model, generation=generation))
    return change_settings(spec, {"pad_token": content})
