"""The card that opens when a token is clicked."""

from markupsafe import Markup

from explorer.analysis.segmentation.result import Segmentation
from explorer.tokenizer.pieces import Kind, Piece
from explorer.views.cell_markup import hex_bytes
from explorer.views.chips import code
from explorer.views.marks import code_point
from explorer.views.markup import NOTHING, html, quiet, spaced
from explorer.views.tokens import SECOND_SEQUENCE

_MOST_TOKENS = 30
_MOST_CODE_POINTS = 12
_HEADINGS = ("Id", "Piece", "Means", "Bytes", "Kind", "Span", "See")


def detail_html(segmentation: Segmentation, key: int, count: int, links: bool) -> Markup:
    """The `count` tokens from `key` on, and the characters that they cover. Empty if there is no such token."""
    if key < 0:
        return _frame_detail(segmentation, -1 - key, links)
    number, first = divmod(key, SECOND_SEQUENCE)
    if number >= len(segmentation.sequences) or first >= len(segmentation.sequences[number].alignment.ids):
        return NOTHING
    source = segmentation.sequences[number]
    part, chosen = source.alignment, slice(first, first + min(max(count, 1), _MOST_TOKENS))
    ids, starts, ends, kinds = (column[chosen].tolist() for column in (part.ids, part.starts, part.ends, part.kinds))
    rows = [
        _row(token_id, part.pieces[token_id], Kind(kind), f"{start}–{end}", links, start if number == 0 else None)
        for token_id, start, end, kind in zip(ids, starts, ends, kinds, strict=True)
    ]
    covered = source.text[min(starts) : max(ends)]
    points, more = " · ".join(map(code_point, covered[:_MOST_CODE_POINTS])), " …" if covered[_MOST_CODE_POINTS:] else ""
    return _table(rows, links) + quiet(points + more or "Not in the text: the pipeline put it in.")


def _frame_detail(segmentation: Segmentation, index: int, links: bool) -> Markup:
    slots, outline = segmentation.template, segmentation.tokenizer.outline
    if index < len(slots):
        token_id, kind = slots[index].id, Kind.TEMPLATE
    elif outline.padding:
        token_id, kind = outline.padding.pad_id, Kind.PADDING
    else:
        return NOTHING
    return _table([_row(token_id, outline.frame_pieces[token_id], kind, "not in the text", links, None)], links)


def _row(token_id: int, piece: Piece, kind: Kind, span: str, links: bool, position: int | None) -> Markup:
    role = "post-processor" if kind == Kind.TEMPLATE else kind.label
    cells = [token_id, code(piece.raw), code(piece.text), html(t"<code>{hex_bytes(piece.data)}</code>"), role, span]
    if links:
        targets = {"vocabulary": token_id} if position is None else {"merges": position, "vocabulary": token_id}
        button = Markup('<button class="link" data-open="{}" data-value="{}">{}</button>')
        cells.append(spaced(button.format(page, value, page.capitalize()) for page, value in targets.items()))
    return html(t"<tr>{(html(t'<td>{cell}</td>') for cell in cells)}</tr>")


def _table(rows: list[Markup], links: bool) -> Markup:
    headings = (html(t"<th>{heading}</th>") for heading in (_HEADINGS if links else _HEADINGS[:-1]))
    return html(t'<div class="table"><table><tr>{headings}</tr>{rows}</table></div>')
