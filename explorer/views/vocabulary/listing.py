"""A vocabulary's tokens: headline figures, a page of them, the card of one, and all of them as a file."""

from itertools import starmap
from typing import Any

import pandas as pd
from markupsafe import Markup

from explorer.analysis.vocabulary.records import Query, TokenDetail, VocabularyEntry
from explorer.analysis.vocabulary.result import Vocabulary
from explorer.tokenizer.pieces import is_whole_text
from explorer.views.cell_markup import hex_bytes
from explorer.views.chips import code, entry_chip, entry_chips, opens
from explorer.views.marks import code_point, label
from explorer.views.markup import NOTHING, facts, figures, html, paragraph
from explorer.views.tables import csv_bytes
from explorer.wording import counted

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


def figures_html(vocabulary: Vocabulary) -> Markup:
    found = vocabulary.figures
    phrases = {
        f"{found.mean_chars:.1f} characters on average": found.mean_chars,
        counted(found.scripts, "script"): found.scripts,
        counted(found.single_bytes, "single byte"): found.single_bytes,
        f"{found.partial:,} partial UTF-8": found.partial,
        f"{found.added:,} added": found.added,
        f"{found.special:,} special": found.special,
    }
    shown = [counted(found.tokens, "token"), *(phrase for phrase, count in phrases.items() if count)]
    return html(t'<div class="heading" data-testid="figures">{figures(shown)}</div>')


def rows_html(tokens: pd.DataFrame, opened: VocabularyEntry | None, links: bool) -> Markup:
    extra = [name for name in _FORMATS if name in tokens]
    headings = (html(t'<th class="number">{name.capitalize()}</th>') for name in extra)
    rows = (_row_html(row, extra, opened, links) for row in tokens.to_dict("records"))
    return html(
        t'<div class="rows" tabindex="0" role="region" aria-label="Tokens" data-testid="token-table" '
        t'data-list="{hash(tuple(tokens.id))}"><table><tr><th class="number">Id</th><th>Piece</th><th>Means</th>'
        t"<th>Kind</th><th>Script</th>{headings}</tr>{rows}</table></div>"
    )


def _row_html(row: dict[Any, Any], extra: list[str], opened: VocabularyEntry | None, links: bool) -> Markup:
    entry = VocabularyEntry(row["id"], row["piece"], row["text"])
    button = html(
        t'<button class="link" data-place="{entry.id}" aria-label="Open token {entry.id}">{entry.id}</button>'
    )
    attributes = html(t'class="{"open" if entry == opened else ""}" {opens(entry)}') if links else None
    numbers = (html(t'<td class="number">{_cell(row, name)}</td>') for name in extra)
    return html(
        t'<tr {attributes}><td class="number">{button if links else entry.id}</td>'
        t"<td>{code(entry.piece, _MOST_CHARS)}</td><td>{code(entry.text, _MOST_CHARS)}</td>"
        t"<td>{_cell(row, 'kind')}</td><td>{_cell(row, 'script')}</td>{numbers}</tr>"
    )


def _cell(row: dict[Any, Any], name: str) -> str:
    return "" if pd.isna(row[name]) else format(row[name], _FORMATS.get(name, ""))


def card_html(token: TokenDetail, links: bool = False) -> Markup:
    entry, text = token.entry, token.entry.text
    is_plain = text.isascii() and text.isprintable()
    is_obscure = is_whole_text(token.data) and len(text) <= _MOST_CODE_POINTS and not is_plain
    values = {
        "Id": str(entry.id),
        "Piece": code(entry.piece, 200),
        "Bytes": html(t"<code>{hex_bytes(token.data, _MOST_BYTES)}</code>"),
        "Kind": ", ".join(filter(None, [token.kind, token.script])),
        "Score": "" if token.score is None else f"{token.score:.3f}",
        "Unicode": Markup("<br>").join(map(code_point, text)) if is_obscure else "",
    }
    builds = None
    if token.builds:
        heading = f"{'Builds' if token.model == 'BPE' else 'Part of'} {counted(token.builds_count, 'token')}"
        builds = paragraph(heading, "part") + entry_chips(token.builds, token.builds_count, links)
    return html(
        t'<div class="card" tabindex="0" role="region" aria-label="The open token" data-testid="token-card">'
        t'<p class="meaning"><span class="t c0">{label(text, 200) or "\xa0"}</span></p>'
        t'{facts(values)}<p class="part">How it is built</p>{_origin_html(token, links)}{builds}</div>'
    )


def _origin_html(token: TokenDetail, links: bool) -> Markup:
    if token.built_by:
        line = Markup('<p class="merge">{} + {} <span class="quiet">rank {:,}</span></p>')
        merges = ((entry_chip(left, links), entry_chip(right, links), rank) for rank, left, right, _ in token.built_by)
        return NOTHING.join(starmap(line.format, merges))
    if token.kind in ("special", "added"):
        return paragraph("It stands outside the model's pieces, and is used whole.")
    is_symbol = token.model == "BPE" and (token.kind == "single byte" or len(token.entry.text) == 1)
    return paragraph("It is one of the symbols that BPE starts from." if is_symbol else _HOW_FOUND[token.model])


def tokens_csv(vocabulary: Vocabulary, query: Query) -> bytes:
    """For a spreadsheet, with bytes in hexadecimal."""
    tokens = vocabulary.find(query).tokens
    return csv_bytes(tokens.assign(bytes=[data.hex(" ").upper() for data in tokens["bytes"]]), verbatim=["bytes"])


def tokens_parquet(vocabulary: Vocabulary, query: Query) -> bytes:
    """Every value exactly as it is."""
    return vocabulary.find(query).tokens.to_parquet(index=False)
