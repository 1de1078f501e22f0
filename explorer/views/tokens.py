"""The token view: the user's text coloured by token, and the same tokens as a row of chips."""

from dataclasses import dataclass, field
from functools import cache

from explorer.analysis.segmentation.cells import cells, tokens_in
from explorer.analysis.segmentation.result import Segmentation
from explorer.arrays import Ints
from explorer.tokenizer.outline import Slot
from explorer.tokenizer.pieces import Kind, Piece
from explorer.views.cell_markup import Style, cells_html, hex_bytes, labelled_html
from explorer.views.chips import and_more, chip_around, chip_inside, colour
from explorer.views.marks import label

# A token's key links its cell to its chip. The second sequence's keys start here; the post-processor's are negative.
SECOND_SEQUENCE = 10**9
_MOST_CHIPS = 6000
_MOST_PADDING = 128
_KIND_LOOKS = ["" if kind == Kind.TEXT else kind.label for kind in Kind]


@dataclass
class Painting:
    cells: list[str] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # where in the text each cell starts
    chips: list[str] = field(default_factory=list)
    looks: set[str] = field(default_factory=set)  # for the legend


def paint(segmentation: Segmentation, start: int, end: int, style: Style, marked: Ints | None = None) -> Painting:
    """Paint `text[start:end]`, with the post-processor's tokens that adjoin it. `marked` has spans to underline."""
    painter = _Painter(segmentation, style)
    at_start, at_end = start == 0, end == len(segmentation.text)
    slots = segmentation.template
    text_slot = next((index for index, slot in enumerate(slots) if slot.sequence == 0), None)
    if at_start:
        painter.padding(left=True, position=0)
    if text_slot is None:  # a post-processor that leaves the text out
        painter.sequence(Slot(0, 0, 0), (start, end), marked, kept=range(0), pinned=None)
    for index, slot in enumerate(slots):
        before = text_slot is not None and index < text_slot
        if index == text_slot:
            painter.sequence(slot, (start, end), marked, painter.kept(0), pinned=None)
        elif not (at_start if before else at_end):
            continue
        elif slot.sequence is None:
            painter.frame_token(-1 - index, slot.id, slot.type_id, Kind.TEMPLATE, start if before else end)
        else:
            length = len(segmentation.sequences[slot.sequence].text)
            painter.sequence(slot, (0, length), None, painter.kept(slot.sequence), pinned=start if before else end)
    if at_end:
        painter.padding(left=False, position=end)
    return painter.painting


class _Painter:
    def __init__(self, segmentation: Segmentation, style: Style) -> None:
        self.segmentation, self.style, self.painting = segmentation, style, Painting()
        self.model_input = segmentation.model_input if style.as_model_input else None

    def kept(self, sequence: int) -> range:
        return self.model_input.kept[sequence] if self.model_input else range(SECOND_SEQUENCE)

    def padding(self, left: bool, position: int) -> None:
        key, padding = -1 - len(self.segmentation.template), self.segmentation.tokenizer.outline.padding
        if not padding or not self.model_input or self.model_input.pad_left != left:
            return
        for _ in range(min(self.model_input.padding, _MOST_PADDING)):
            self.frame_token(key, padding.pad_id, padding.pad_type_id, Kind.PADDING, position)

    def frame_token(self, key: int, token_id: int, type_id: int, kind: Kind, position: int) -> None:
        piece = self.segmentation.tokenizer.outline.frame_pieces[token_id]
        attributes = f'class="t {kind.label}" data-t="{key}"'
        self.painting.cells.append(labelled_html(attributes, token_id, piece, self.style))
        self.painting.starts.append(position)
        self.painting.looks.add(kind.label)
        if self.style.chips:
            inside = self._chip_inside(token_id, piece, type_id)
            self.painting.chips.append(chip_around(inside, f"t {kind.label}", f'data-t="{key}"'))

    def sequence(self, slot: Slot, span: tuple[int, int], marked: Ints | None, kept: range, pinned: int | None) -> None:
        """`pinned` is the position in the first text at which a second text is shown."""
        number, type_id, (start, end) = slot.sequence or 0, slot.type_id, span
        source, base, painting = self.segmentation.sequences[number], number * SECOND_SEQUENCE, self.painting
        found = cells(source.text, source.alignment, start, end)
        painting.cells += cells_html(source, found, self.style, base, kept, marked, painting.looks)
        painting.starts += [cell.start for cell in found] if pinned is None else [pinned] * len(found)
        if self.style.chips:
            tokens, chosen = source.alignment, tokens_in(source.alignment, start, end)
            columns = (column[:_MOST_CHIPS].tolist() for column in (chosen, tokens.ids[chosen], tokens.kinds[chosen]))
            inside = cache(lambda token_id: self._chip_inside(token_id, tokens.pieces[token_id], type_id))
            for index, token_id, kind in zip(*columns, strict=True):
                look = f"t c{colour(index)} {_KIND_LOOKS[kind]}{'' if index in kept else ' cut'}"
                if self.style.token_looks:
                    look = " ".join([look, *self.style.token_looks(index)])
                painting.chips.append(chip_around(inside(token_id), look, f'data-t="{base + index}"'))
            painting.chips += and_more(len(chosen) - _MOST_CHIPS)

    def _chip_inside(self, token_id: int, piece: Piece, type_id: int) -> str:
        if self.style.chips == "ids":
            text = str(token_id)
        else:
            text = label(piece.raw) if self.style.chips == "pieces" else hex_bytes(piece.data)
        return chip_inside(text, type_id if self.segmentation.pair else None)
