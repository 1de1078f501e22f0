"""A text as tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, repeat
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

from explorer import limits
from explorer.analysis.segmentation.model_input import ModelInput, model_input
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.text import check_text, shared_ends
from explorer.arrays import Ints, code_points, is_blank, spans
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load
from explorer.tokenizer.outline import Slot, Template
from explorer.tokenizer.pieces import Kind

if TYPE_CHECKING:
    from explorer.analysis.verification.cross_check import Caveat

_KIND_LABELS = [kind.label for kind in Kind]


class Token(NamedTuple):
    id: int
    piece: str  # as the file spells it
    text: str  # what the piece means, with \xNN for bytes that are not whole characters
    start: int
    end: int
    kind: str
    type_id: int
    sequence: int | None  # 0 or 1; None for a token of the post-processor's


_Row = tuple[int, str, str, int, int, str, int, int | None]  # a Token's fields


def tokens_frame(rows: list[Token]) -> DataFrame:
    return data_frame(rows, columns=Token._fields).astype({"sequence": "Int64"})


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation(Displayable, view="static:segmentation_html"):
    """The library's tokens for a whole text: no padding, truncation or dropout."""

    tokenizer: Tokenizer
    text: str
    alignment: Alignment
    add_special_tokens: bool = True
    plain_specials: bool = False
    pair: Segmentation | None = None

    def __post_init__(self) -> None:
        _ = self.template  # one that the library cannot apply is an error now, not later

    def __repr__(self) -> str:
        return f"<Segmentation of {len(self.text):,} characters into {self.count:,} tokens by {self.tokenizer.name}>"

    @property
    def sequences(self) -> list[Segmentation]:
        return [self] if self.pair is None else [self, self.pair]

    @property
    def template(self) -> Template:
        template = self.tokenizer.outline.templates[self.pair is not None, self.add_special_tokens]
        if template is None:
            raise ExplorerError(
                "The tokenizers library cannot apply this file's post-processor: it names a special token or a "
                "sequence that is not there.",
                "Turn its tokens off, or mend it.",
            )
        return template

    @property
    def count(self) -> int:
        return sum(1 if slot.sequence is None else self._lengths[slot.sequence] for slot in self.template)

    @property
    def _lengths(self) -> list[int]:
        return [len(sequence.alignment.ids) for sequence in self.sequences]

    @cached_property
    def ids(self) -> list[int]:
        ids: list[int] = []
        for slot in self.template:
            ids += [slot.id] if slot.sequence is None else self.sequences[slot.sequence].alignment.ids.tolist()
        return ids

    def rows(self) -> list[Token]:
        """One row for each id. The post-processor's have the span (0, 0)."""
        return list(map(Token._make, self.plain_rows()))

    def plain_rows(self) -> Iterator[_Row]:
        """The same as plain tuples, one at a time, which is several times as quick for a long text."""
        return chain.from_iterable(map(self._rows_of, self.template))

    def _rows_of(self, slot: Slot) -> Iterable[_Row]:
        if slot.sequence is None:
            piece = self.tokenizer.outline.frame_pieces[slot.id]
            return [Token(slot.id, piece.raw, piece.text, 0, 0, Kind.TEMPLATE.label, slot.type_id, None)]
        part = self.sequences[slot.sequence].alignment
        ids, starts, ends, kinds = (column.tolist() for column in (part.ids, part.starts, part.ends, part.kinds))
        raws = {token_id: piece.raw for token_id, piece in part.pieces.items()}
        texts = {token_id: piece.text for token_id, piece in part.pieces.items()}
        labels = map(_KIND_LABELS.__getitem__, kinds)
        columns = ids, map(raws.__getitem__, ids), map(texts.__getitem__, ids), starts, ends, labels
        return zip(*columns, repeat(slot.type_id), repeat(slot.sequence), strict=False)

    def model_rows(self) -> list[Token]:
        """The rows after the file's own truncation and padding."""
        shape, outline = self.model_input, self.tokenizer.outline
        if shape.failure:
            raise ExplorerError(f"With its saved truncation, the real tokenizer would fail here: {shape.failure}.")
        if shape.padding > limits.TEXT_CHARS:
            raise limits.over_limit("This file's padding", limits.TEXT_CHARS, "tokens", "Remove it.", shape.padding)
        kept = (shape.kept[slot.sequence] if slot.sequence is not None else range(1) for slot in self.template)
        slots = zip(self.template, kept, strict=True)
        rows = [Token(*row) for slot, part in slots for row in islice(self._rows_of(slot), part.start, part.stop)]
        if outline.padding is None:
            return rows
        piece, type_id = outline.frame_pieces[shape.pad_id], outline.padding.pad_type_id
        padding = [Token(shape.pad_id, piece.raw, piece.text, 0, 0, Kind.PADDING.label, type_id, None)] * shape.padding
        return padding + rows if shape.pad_left else rows + padding

    @cached_property
    def tokens(self) -> DataFrame:
        return tokens_frame(self.rows())

    @property
    def lost(self) -> list[tuple[int, int]]:
        """Spans of characters dropped or refused for want of a piece."""
        return spans(self.alignment.lost)

    @property
    def unknown(self) -> list[tuple[int, int]]:
        """Spans of characters that became the unknown token."""
        return spans(self.unknown_positions)

    @cached_property
    def unknown_positions(self) -> Ints:
        return self.alignment.unknown(len(self.text))

    @property
    def removed(self) -> list[tuple[int, int]]:
        """Spans that the normalizer, the pre-tokenizer or an added token's `lstrip` or `rstrip` took out."""
        return spans(self.removed_positions)

    @cached_property
    def removed_positions(self) -> Ints:
        return self.alignment.removed(len(self.text))

    @cached_property
    def removed_nonblank(self) -> Ints:
        """Positions of the removed characters, apart from spaces, tabs and line ends."""
        positions = self.removed_positions
        return positions[~is_blank(code_points(self.text)[positions])] if len(positions) else positions

    @property
    def failure(self) -> str | None:
        """If the real tokenizer would raise on this text, a sentence that says why."""
        reason = self.tokenizer.outline.failure
        if reason and any(len(sequence.alignment.lost) for sequence in self.sequences):
            return f"The real tokenizer would fail on this text: it has no piece for the lost part, and {reason}."
        return None

    @cached_property
    def caveats(self) -> "list[Caveat]":
        """Where transformers, or the file's own library, gives this text other ids or may. Asking can take seconds."""
        from explorer.analysis.verification.cross_check import cross_check

        return cross_check(self)

    def _ipython_display_(self) -> None:
        resolve_name("explorer.views.static:display_tokens_first")(self)

    @property
    def model_input(self) -> ModelInput:
        """What the file's own truncation and padding would do to these tokens."""
        return model_input(self.tokenizer.outline, self.template, self._lengths)

    def edited(self, text: str) -> Segmentation:
        """The segmentation of another text. Only what lies between the safe cuts around the change is encoded."""
        if text == self.text:
            return self
        check_text(text)
        cuts = self.tokenizer.outline.cuts
        prefix, suffix = shared_ends(self.text, text)
        # A cut depends on the characters on both its sides, so both must be outside the change.
        start, end = cuts.previous_cut(text, prefix), cuts.next_cut(text, len(text) - suffix + 1)
        growth = len(text) - len(self.text)
        excerpt = cuts.excerpt(text, start, end)
        middle = self.tokenizer.align(excerpt.text, self.plain_specials, typing=True)
        parts = [self.alignment.between(0, start), middle.placed(excerpt)]
        if end < len(text):
            parts.append(self.alignment.between(end - growth, None, shift=growth))
        return replace(self, text=text, alignment=Alignment.join(parts))


def segment(
    tokenizer: Tokenizer,
    text: str,
    add_special_tokens: bool = True,
    *,
    pair: str | None = None,
    plain_specials: bool = False,
) -> Segmentation:
    """Tokenize a text, or a pair of texts. With `plain_specials`, a special token typed in the text is just text."""
    tokenizer = load(tokenizer)
    check_text(text)
    second = None if pair is None else segment(tokenizer, pair, False, plain_specials=plain_specials)
    alignment = tokenizer.align(text, plain_specials)
    return Segmentation(tokenizer, text, alignment, add_special_tokens, plain_specials, second)
