"""The tokens that the post-processor puts around a text. The library never checks their ids."""

from collections.abc import Iterator
from functools import partial

from explorer.analysis.health.finding import Finding, Fix
from explorer.analysis.health.worker.samples import own_text
from explorer.tokenizer import editing
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.backend.outlining import outline
from explorer.tokenizer.components import BertProcessing, TemplateProcessing
from explorer.tokenizer.spec import Spec
from explorer.wording import listed, quote


def post_processor_tokens(spec: Spec) -> list[tuple[str, int]]:
    """The name and id of each token that a post-processor uses."""
    tokens: list[tuple[str, int]] = []
    for step in spec.post_processors:
        if isinstance(step, BertProcessing):
            tokens += [step.cls, step.sep]
        elif isinstance(step, TemplateProcessing):
            used = {item.special_token.id for item in step.single + step.pair if item.special_token}
            for name, token in step.special_tokens.items():
                tokens += zip(token.tokens, token.ids, strict=False) if name in used else ()
    return list(dict.fromkeys(tokens))


def describe_mismatch(backend: Backend, name: str, token_id: int) -> str:
    """Words for a token that is given an id which is not its own."""
    piece, own_id = backend.piece(token_id), backend.id_of(name)
    instead = f"which is {quote(piece.raw)}" if piece else "which no token has"
    own = "it is not in the vocabulary" if own_id is None else f"its own is {own_id}"
    return f"{quote(name)} the id {token_id} ({instead}; {own})"


def check_post_processor(backend: Backend) -> Iterator[Finding]:
    templates = outline(backend).templates
    single = templates[False, True]
    if single is None or templates[True, True] is None:
        inputs = "every text" if single is None else "every pair of texts"
        yield Finding(
            "template-broken",
            "error",
            f"The post-processor names a special token or a sequence that is not there, so the library cannot "
            f"encode: it crashes on {inputs}.",
            "List each token that the post-processor uses in its special_tokens, and use $B only in the pair template.",
        )
    elif all(slot.sequence is None for slot in single):
        message = "The post-processor leaves the text out, so the model gets none of it."
        yield Finding("template-broken", "error", message, "Put $A in its template.", example=own_text(backend))

    own_id = backend.id_of
    wrong = [(name, token_id) for name, token_id in post_processor_tokens(backend.spec) if own_id(name) != token_id]
    if wrong:
        mendable = {name: found for name, _ in wrong if (found := own_id(name)) is not None}
        involved = [each for name, token_id in wrong for each in (own_id(name), token_id) if each is not None]
        change = listed(f"{quote(name)} the id {own_id(name)}" for name in mendable)
        fix = Fix(f"In the post-processor, give {change}.", partial(editing.renumber_post_processors, ids=mendable))
        yield Finding(
            "template-id",
            "error",
            f"The post-processor gives {listed(describe_mismatch(backend, *each) for each in wrong)}, so the model "
            "gets a wrong token with every text.",
            "Give each token in the post-processor the id that it has in the vocabulary.",
            tuple(dict.fromkeys(filter(backend.piece, involved))),
            own_text(backend),
            fix if all(name in mendable for name, _ in wrong) else None,
        )
