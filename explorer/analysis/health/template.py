"""The tokens that the post-processor puts around a text. The library never checks their ids."""

from collections.abc import Iterator

from explorer.analysis.health.finding import Finding, Fix, listed
from explorer.analysis.health.samples import own_text
from explorer.tokenizer.components import components
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.outlining import outline
from explorer.tokenizer.settings import quote


def template_tokens(config: Config) -> list[tuple[str, int]]:
    """The name and id of each token that a template uses."""
    tokens = []
    for step in components(config, "post_processor"):
        tokens += [tuple(step[key]) for key in ("cls", "sep") if key in step]
        slots = [*step.get("single", ()), *step.get("pair", ())]
        used = {slot["SpecialToken"]["id"] for slot in slots if "SpecialToken" in slot}
        for name, entry in step.get("special_tokens", {}).items():
            tokens += zip(entry["tokens"], entry["ids"], strict=False) if name in used else ()
    return list(dict.fromkeys(tokens))


def describe_mismatch(engine: Engine, name: str, token_id: int) -> str:
    """Words for a token that is given an id which is not its own."""
    piece, own_id = engine.piece(token_id), engine.library.token_to_id(name)
    instead = f"which is {quote(piece.raw)}" if piece else "which no token has"
    own = "it is not in the vocabulary" if own_id is None else f"its own is {own_id}"
    return f"{quote(name)} the id {token_id} ({instead}; {own})"


def check_template(engine: Engine) -> Iterator[Finding]:
    templates = engine.derived(outline).templates
    single = templates[False, True]
    if isinstance(single, str) or isinstance(templates[True, True], str):
        inputs = "every text" if isinstance(single, str) else "every pair of texts"
        yield Finding(
            "template-broken",
            "error",
            f"The template names a special token or a sequence that is not there, so the library cannot encode: it "
            f"crashes on {inputs}.",
            "List each token that the template uses in its special_tokens, and use $B only in the pair template.",
        )
    elif all(slot.sequence is None for slot in single):
        message = "The template leaves the text out, so the model gets none of it."
        yield Finding("template-broken", "error", message, "Put $A in the template.", example=own_text(engine))

    own_id = engine.library.token_to_id
    wrong = [(name, token_id) for name, token_id in template_tokens(engine.config) if own_id(name) != token_id]
    if wrong:
        mendable = [name for name, _ in wrong if own_id(name) is not None]
        involved = [each for name, token_id in wrong for each in (own_id(name), token_id) if each is not None]
        change = listed(f"{quote(name)} the id {own_id(name)}" for name in mendable)
        yield Finding(
            "template-id",
            "error",
            f"The template gives {listed(describe_mismatch(engine, *each) for each in wrong)}, so the model gets a "
            "wrong token with every text.",
            "Give each token in the post-processor the id that it has in the vocabulary.",
            tuple(dict.fromkeys(filter(engine.piece, involved))),
            own_text(engine),
            Fix(f"In the template, give {change}.", (_use_own_ids,)) if len(mendable) == len(wrong) else None,
        )


def _use_own_ids(engine: Engine, config: Config) -> None:
    def own_id(name: str, written: int) -> int:
        found: int | None = engine.library.token_to_id(name)
        return written if found is None else found

    for step in components(config, "post_processor"):
        for key in step.keys() & {"cls", "sep"}:
            step[key][1] = own_id(*step[key])
        for entry in step.get("special_tokens", {}).values():
            entry["ids"][: len(entry["tokens"])] = map(own_id, entry["tokens"], entry["ids"], strict=False)
