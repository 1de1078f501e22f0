"""Whether decoding gives the text back, as a verdict and a diff."""

import json
from html import escape

from explorer.analysis.decoding.records import DiffPart, RoundTrip
from explorer.views.embed import embed
from explorer.views.marks import detached_html, text_html


def round_trip_html(result: RoundTrip) -> str:
    if result.exact:
        return '<span class="good">✓ Decodes back to this text</span>'
    stages = " and the ".join(result.stages)
    clipped = '<p class="quiet">Only the stretch around the first difference is shown.</p>' if result.clipped else ""
    return (
        f"<details><summary>Decodes to a different text, because of the {stages}</summary>"
        f'<div class="diff" tabindex="0">{"".join(map(_stretch_html, result.diff))}</div>{clipped}</details>'
    )


def _stretch_html(stretch: DiffPart) -> str:
    if stretch.stage is None:
        return text_html(stretch.original)
    sides = (("del", stretch.original), ("ins", stretch.decoded))
    return "".join(f'<{tag} title="{stretch.stage}">{detached_html(text, True)}</{tag}>' for tag, text in sides if text)


def round_trip_page(result: RoundTrip) -> str:
    return embed(round_trip_html(result).replace("<details>", "<details open>"))


def decoded_body(shown: str, text: str) -> str:
    """`shown` spells out the bytes that form no character, and `text` has U+FFFD for them."""
    # HTML would turn a CR into a line feed.
    exact = escape(shown).replace("\r", "&#13;")
    html = f'<div class="decoded" data-testid="decoded" tabindex="0">{exact}</div>'
    note = "" if shown == text else "Some bytes form no character. As text, they become \N{REPLACEMENT CHARACTER}."
    return f'{html}<p class="quiet"><button data-copy="{escape(json.dumps(text))}">Copy</button> {note}</p>'
