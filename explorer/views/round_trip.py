"""Whether decoding gives the text back, as a verdict and a diff."""

import json

from markupsafe import Markup

from explorer.analysis.decoding.records import RoundTrip
from explorer.views.marks import change_html, text_html
from explorer.views.markup import folded, html, quiet


def round_trip_html(result: RoundTrip, is_open: bool = True) -> Markup:
    if result.exact:
        return Markup('<span class="good">✓ Decodes back to this text</span>')
    parts = (change_html(*part[:2], part.stage) if part.stage else text_html(part.original) for part in result.diff)
    note = quiet("Only the text around the first difference is shown." if result.clipped else None)
    title = f"Decodes to a different text, because of the {' and the '.join(result.stages)}"
    return folded(title, html(t'<div class="diff" tabindex="0">{parts}</div>{note}'), is_open)


def decoded_body(shown: str, text: str) -> Markup:
    """`shown` spells out the bytes that form no character, and `text` has U+FFFD for them."""
    exact = Markup("&#13;").join(shown.split("\r"))  # HTML would turn a CR into a line feed
    note = "" if shown == text else "Some bytes form no character. As text, they become \N{REPLACEMENT CHARACTER}."
    return html(
        t'<div class="decoded" data-testid="decoded" tabindex="0">{exact}</div>'
        t'<p class="quiet"><button data-copy="{json.dumps(text)}">Copy</button> {note}</p>'
    )
