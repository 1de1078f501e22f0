"""Tokens named in a card or a finding. In the app, each is a button that opens it."""

from collections.abc import Sequence
from html import escape

from explorer.analysis.vocabulary.records import VocabularyEntry
from explorer.views.marks import label

_MOST_CHARS = 24


def opens(entry: VocabularyEntry) -> str:
    """The attributes of an element that opens this token. The piece tells apart tokens that share an id."""
    return f'data-action="token" data-value="{entry.id}" data-piece="{escape(entry.piece[:200])}"'


def entry_html(entry: VocabularyEntry, links: bool) -> str:
    content = f"<bdi>{escape(label(entry.piece, _MOST_CHARS))}</bdi> <small>{entry.id}</small>"
    title = escape(f"Means {label(entry.text)}")
    if links:
        return f'<button class="entry-chip" title="{title}" {opens(entry)}>{content}</button>'
    return f'<code class="entry-chip" title="{title}">{content}</code>'


def entries_html(entries: Sequence[VocabularyEntry], total: int, links: bool) -> str:
    more = [f'<span class="quiet">and {total - len(entries):,} more</span>'] if total > len(entries) else []
    return " ".join([*(entry_html(entry, links) for entry in entries), *more])
