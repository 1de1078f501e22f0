"""Many texts in one call. After an added token the pipeline starts afresh, so one can stand between the texts."""

from typing import Any

import tokenizers

from explorer.tokenizer.components import components
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.pieces import Kind, Piece

# Unicode reserves this code point for a program's internal use, so real texts do not hold it.
DIVIDER = "\ufdd0"


def dividing_library(engine: Engine) -> Any:
    """The library's tokenizer with the divider as an added token. None if that could change any other token."""
    library = engine.library
    if any(step.get("prepend_scheme") == "first" for step in components(engine.config, "pre_tokenizer")):
        return None
    if library.token_to_id(DIVIDER) is not None or any(DIVIDER in token.content for token in engine.added.values()):
        return None
    dividing = tokenizers.Tokenizer(library.model)  # shares the model, and so costs no time or memory
    dividing.normalizer, dividing.pre_tokenizer = library.normalizer, library.pre_tokenizer
    dividing.add_tokens([token for _, token in sorted(engine.added.items())])
    if dividing.get_added_tokens_decoder() != engine.added:
        return None
    dividing.add_tokens([tokenizers.AddedToken(DIVIDER, normalized=False)])
    # Where the file's ids have gaps, the divider can get one that is taken.
    return dividing if library.id_to_token(dividing.token_to_id(DIVIDER)) is None else None


class DividingEngine(Engine):
    """An engine's twin that knows the divider. It has a library of its own, which no other thread is using."""

    def __init__(self, engine: Engine) -> None:
        vars(self).update(vars(engine))
        self._original, self._derived = engine, {find_cuts: engine.derived(find_cuts)}
        self.library = dividing_library(engine)
        self.added = self.library.get_added_tokens_decoder()
        self.divider_id: int = self.library.token_to_id(DIVIDER)
        entry = {"id": self.divider_id, **self.added[self.divider_id].__getstate__()}
        self.config = engine.config | {"added_tokens": [*engine.config["added_tokens"], entry]}

    def piece(self, token_id: int) -> Piece | None:
        return Piece(DIVIDER, b"", Kind.SPECIAL) if token_id == self.divider_id else self._original.piece(token_id)
