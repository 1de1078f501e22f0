"""A tokenizer at a glance: model, size, pipeline and special tokens."""

from markupsafe import Markup

from explorer.tokenizer.handle import Tokenizer
from explorer.views.chips import and_more, code
from explorer.views.markup import facts, html, spaced
from explorer.wording import counted

_MOST_SPECIALS = 8


def summary_body(tokenizer: Tokenizer) -> Markup:
    outline = tokenizer.outline
    specials = list(outline.special_tokens.values())
    stages = {stage.replace("_", "-").capitalize(): ", ".join(types[:8]) for stage, types in outline.stages.items()}
    size = [counted(outline.vocab_size, "token"), *([counted(outline.merges, "merge")] if outline.merges else [])]
    named = [*(code(each, 24) for each in specials[:_MOST_SPECIALS]), *and_more(len(specials) - _MOST_SPECIALS)]
    model = f"byte-level {outline.model}" if outline.spelling.byte_level else outline.model
    values = {"Model": model, "Size": ", ".join(size), **stages, "Special": spaced(named)}
    return facts({name: value or Markup('<span class="quiet">none</span>') for name, value in values.items()})


def summary_html(tokenizer: Tokenizer) -> Markup:
    return html(t"<p><b>{tokenizer.name}</b></p>{summary_body(tokenizer)}")
