"""A tokenizer at a glance: model, size, pipeline and special tokens."""

from html import escape

from explorer.tokenizer.handle import Tokenizer
from explorer.views.embed import embed
from explorer.views.marks import label
from explorer.wording import counted

_MOST_SPECIALS = 8


def summary_body(tokenizer: Tokenizer) -> str:
    outline = tokenizer.outline
    specials = list(outline.special_tokens.values())
    shown = " ".join(f"<code>{escape(label(token, 24))}</code>" for token in specials[:_MOST_SPECIALS])
    if len(specials) > _MOST_SPECIALS:
        shown += f" and {len(specials) - _MOST_SPECIALS:,} more"
    stages = {stage: escape(", ".join(types[:8])) for stage, types in outline.stages.items()}
    facts = {
        "Model": ("byte-level " if outline.spelling.byte_level else "") + outline.model,
        "Size": counted(outline.vocab_size, "token") + (f", {counted(outline.merges, 'merge')}" * bool(outline.merges)),
        "Normalizer": stages["normalizer"],
        "Pre-tokenizer": stages["pre_tokenizer"],
        "Template": stages["post_processor"],
        "Decoder": stages["decoder"],
        "Special": shown,
    }
    none = '<span class="quiet">none</span>'
    rows = "".join(f"<dt>{name}</dt><dd>{fact or none}</dd>" for name, fact in facts.items())
    return f'<dl class="facts">{rows}</dl>'


def summary_html(tokenizer: Tokenizer) -> str:
    return embed(f"<p><b>{escape(tokenizer.name)}</b></p>{summary_body(tokenizer)}")
