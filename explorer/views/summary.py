"""A tokenizer at a glance: model, size, pipeline and special tokens."""

from markupsafe import Markup

from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.outline import ModelFacts
from explorer.views.chips import and_more, code
from explorer.views.marks import label
from explorer.views.markup import facts, html, spaced
from explorer.wording import counted, listed

_MOST_SPECIALS = 8
_MOST_WITH_ROLES = 2  # the rows below then name those that matter


def summary_body(tokenizer: Tokenizer) -> Markup:
    outline = tokenizer.outline
    specials = list(outline.special_tokens.values())
    stages = {stage.replace("_", "-").capitalize(): ", ".join(types[:8]) for stage, types in outline.stages.items()}
    size = [counted(outline.vocab_size, "token"), *([counted(outline.merges, "merge")] if outline.merges else [])]
    most = _MOST_WITH_ROLES if outline.facts else _MOST_SPECIALS
    named = [*(code(each, 24) for each in specials[:most]), *and_more(len(specials) - most)]
    model = f"byte-level {outline.model}" if outline.spelling.byte_level else outline.model
    values = {} if outline.format == TOKENIZER_JSON else {"Format": outline.format}
    values |= {"Model": model, "Size": ", ".join(size), **stages, "Special": spaced(named)}
    values |= _of_the_model(outline.facts) if outline.facts else {}
    return facts({name: value or Markup('<span class="quiet">none</span>') for name, value in values.items()})


def _of_the_model(model: ModelFacts) -> dict[str, str]:
    def tokens(pieces: dict[int, str]) -> Markup:
        shown = list(pieces.items())[:_MOST_SPECIALS]
        return spaced(html(t'{code(piece, 24)} <span class="quiet">{token_id}</span>') for token_id, piece in shown)

    named = model.chat_templates != ("default",)
    return {
        "BOS": tokens(model.bos),
        "EOS": tokens(model.eos),
        "Pad": tokens(model.pad),
        "Context": counted(model.context_length, "token")
        if model.context_length
        else Markup('<span class="quiet">not stated</span>'),
        "Chat template": listed(label(name, 24) for name in model.chat_templates) if named else "yes",
    }


def summary_html(tokenizer: Tokenizer) -> Markup:
    return html(t"<p><b>{tokenizer.name}</b></p>{summary_body(tokenizer)}")
