"""A token shown by itself, apart from any text: as a chip, or as code in a sentence."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from explorer.views import palette
from explorer.views.marks import label
from explorer.views.markup import NOTHING, html, spaced

if TYPE_CHECKING:  # the command line does without the vocabulary's analysis
    from explorer.analysis.vocabulary.records import VocabularyEntry

_MOST_CHARS = 24


def colour(index: int) -> int:
    """The place in the palette of the token with this index."""
    return index % len(palette.LIGHT_TOKENS)


def chip(content: str, look: str = "", note: object = None, attributes: Markup = NOTHING, tag: str = "span") -> Markup:
    """`look` has its CSS classes."""
    return Markup(chip_around(chip_inside(content, note), look, attributes, tag))


def chip_inside(content: str, note: object) -> str:
    small = "" if note is None else f"<small>{escape(note)}</small>"
    return f"{escape(content)}{small}"


def chip_around(inside: str, look: str, attributes: str, tag: str = "span") -> str:
    """All its arguments are HTML already. Thousands are made at each key press, so this does without `html`."""
    return f'<{tag} class="chip {look}" {attributes}>{inside}</{tag}>'


def code(text: str, most: int = 60) -> Markup:
    return html(t"<code>{label(text, most)}</code>")


def opens(entry: "VocabularyEntry") -> Markup:
    """The attributes of an element that opens this token. The piece tells apart tokens that share an id."""
    return html(t'data-action="token" data-value="{entry.id}" data-piece="{entry.piece[:200]}"')


def entry_chip(entry: "VocabularyEntry", links: bool) -> Markup:
    """With `links`, it is a button that opens the token."""
    piece = html(t"<bdi>{label(entry.piece, _MOST_CHARS)}</bdi> ")
    attributes = html(t'title="Means {label(entry.text)}" {opens(entry) if links else None}')
    return chip(piece, note=entry.id, attributes=attributes, tag="button" if links else "code")


def entry_chips(entries: Sequence["VocabularyEntry"], total: int, links: bool) -> Markup:
    return spaced([*(entry_chip(entry, links) for entry in entries), *and_more(total - len(entries))])


def and_more(count: int) -> list[Markup]:
    return [html(t'<span class="quiet">and {count:,} more</span>')] if count > 0 else []
