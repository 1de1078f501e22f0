"""The vocabulary's headline figures, a page of its tokens, and the card of one token."""

from html import escape
from typing import Any

import pandas as pd

from explorer.analysis.vocabulary import Vocabulary
from explorer.analysis.vocabulary.records import TokenDetail, VocabularyEntry
from explorer.tokenizer.pieces import is_whole_text
from explorer.views.entries import entries_html, entry_html, opens
from explorer.views.marks import code_point, label
from explorer.wording import counted

SHEETS = ("entries.css", "vocabulary.css")
_MOST_CHARS = 16
_MOST_BYTES = 64
_MOST_CODE_POINTS = 4
_FORMATS = {"rank": ",", "score": ".2f"}
_HOW_FOUND = {
    "BPE": "No merge builds it.",
    "WordPiece": "It is not built but looked up: WordPiece takes the longest piece that fits.",
    "Unigram": "It is not built but looked up: Unigram takes the pieces whose scores add up highest.",
    "WordLevel": "It is not built but looked up, as a whole word.",
}


def figures_html(vocabulary: Vocabulary) -> str:
    figures = vocabulary.figures
    shown = [
        counted(figures.tokens, "token"),
        f"{figures.mean_chars:.1f} characters on average" * bool(figures.mean_chars),
        counted(figures.scripts, "script") * bool(figures.scripts),
        counted(figures.single_bytes, "single byte") * bool(figures.single_bytes),
        f"{figures.partial:,} partial UTF-8" * bool(figures.partial),
        f"{figures.added:,} added" * bool(figures.added),
        f"{figures.special:,} special" * bool(figures.special),
    ]
    spans = ('<span class="figure"><b>{}</b> {}</span>'.format(*each.split(" ", 1)) for each in shown if each)
    return f'<div class="heading" data-testid="figures">{" ".join(spans)}</div>'


def rows_html(tokens: pd.DataFrame, opened: VocabularyEntry | None, links: bool) -> str:
    extra = [name for name in _FORMATS if name in tokens]
    headings = '<th class="number">Id</th><th>Piece</th><th>Means</th><th>Kind</th><th>Script</th>'
    headings += "".join(f'<th class="number">{name.capitalize()}</th>' for name in extra)
    rows = "".join(_row_html(row, extra, opened, links) for row in tokens.to_dict("records"))
    return (
        f'<div class="rows" tabindex="0" role="region" aria-label="Tokens" data-testid="token-table" '
        f'data-list="{hash(tuple(tokens.id))}"><table><tr>{headings}</tr>{rows}</table></div>'
    )


def _row_html(row: dict[Any, Any], extra: list[str], opened: VocabularyEntry | None, links: bool) -> str:
    entry = VocabularyEntry(row["id"], row["piece"], row["text"])
    number = f'<button class="link" data-place="{entry.id}" aria-label="Open token {entry.id}">{entry.id}</button>'
    cells = [
        f'<td class="number">{number if links else entry.id}</td>',
        *(f"<td><code>{escape(label(text, _MOST_CHARS))}</code></td>" for text in (entry.piece, entry.text)),
        *(f"<td>{_cell(row, name)}</td>" for name in ("kind", "script")),
        *(f'<td class="number">{_cell(row, name)}</td>' for name in extra),
    ]
    attributes = f'class="{"open" * (entry == opened)}" {opens(entry)}' if links else ""
    return f"<tr {attributes}>{''.join(cells)}</tr>"


def _cell(row: dict[Any, Any], name: str) -> str:
    return "" if pd.isna(row[name]) else format(row[name], _FORMATS.get(name, ""))


def card_html(token: TokenDetail, links: bool) -> str:
    entry, is_whole = token.entry, is_whole_text(token.data)
    facts = {
        "Id": str(entry.id),
        "Piece": f"<code>{escape(label(entry.piece, 200))}</code>",
        "Bytes": f"<code>{token.data[:_MOST_BYTES].hex(' ').upper()}{' …' * (len(token.data) > _MOST_BYTES)}</code>",
        "Kind": ", ".join(filter(None, [token.kind, token.script])),
        "Score": "" if token.score is None else f"{token.score:.3f}",
        "Unicode": "<br>".join(escape(code_point(char)) for char in entry.text)
        if is_whole and len(entry.text) <= _MOST_CODE_POINTS and not (entry.text.isascii() and entry.text.isprintable())
        else "",
    }
    listed = "".join(f"<dt>{name}</dt><dd>{fact}</dd>" for name, fact in facts.items() if fact)
    builds = ""
    if token.builds:
        heading = f"{'Builds' if token.model == 'BPE' else 'Part of'} {counted(token.builds_count, 'token')}"
        builds = f'<p class="part">{heading}</p>{entries_html(token.builds, token.builds_count, links)}'
    return (
        '<div class="card" tabindex="0" role="region" aria-label="The open token" data-testid="token-card">'
        f'<p class="meaning"><span class="t c0">{escape(label(entry.text, 200)) or "&nbsp;"}</span></p>'
        f'<dl class="facts">{listed}</dl><p class="part">How it is built</p>{_origin_html(token, links)}{builds}</div>'
    )


def _origin_html(token: TokenDetail, links: bool) -> str:
    merges = "".join(
        f'<p class="merge">{entry_html(merge.left, links)} + {entry_html(merge.right, links)} '
        f'<span class="quiet">rank {merge.rank:,}</span></p>'
        for merge in token.built_by
    )
    if merges:
        return merges
    if token.kind in ("special", "added"):
        return "<p>It stands outside the model's pieces, and is used whole.</p>"
    is_symbol = token.model == "BPE" and (token.kind == "single byte" or len(token.entry.text) == 1)
    return f"<p>{'It is one of the symbols that BPE starts from.' if is_symbol else _HOW_FOUND[token.model]}</p>"
