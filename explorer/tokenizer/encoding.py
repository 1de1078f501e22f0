"""Encode a text with the library, and correct the offsets where the library's are wrong."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import regex

from explorer.tokenizer.alignment import Alignment, Ints, covered, spans
from explorer.tokenizer.components import before_model
from explorer.tokenizer.cut_rules import find_cuts
from explorer.tokenizer.engine import Engine, is_library_failure
from explorer.tokenizer.pieces import Kind, Piece
from explorer.tokenizer.removals import erased_inside_tokens, trim_added_tokens
from explorer.tokenizer.word_tokens import word_tokens
from explorer.tokenizer.words import offsets_of, words

# One encode takes some 260 bytes of memory a character, so long texts go block by block.
_BLOCK_CHARS = 8192
_GRAPHEME = regex.compile(r"\X")

_Columns = tuple[Ints, Ints, Ints, Ints]  # ids, starts, ends, lost


def align(engine: Engine, text: str, plain_specials: bool = False, after_cut: bool = False) -> Alignment:
    """The text's tokens. With `after_cut`, the text is the part of a longer one that follows a safe cut."""
    cuts, parts = engine.derived(find_cuts), []
    for start, end in cuts.blocks(text, _BLOCK_CHARS):
        lead = cuts.leads[text[start]] if start or after_cut else ""
        block = _align_block(engine, lead + text[start:end], plain_specials)
        parts.append(block.between(len(lead), None, shift=start - len(lead)))
    return Alignment.join(parts)


def may_drop(engine: Engine, text: str) -> bool:
    """Whether BPE might silently drop a character of this text. False is certain; True needs a closer look."""
    if engine.model["type"] != "BPE" or engine.unknown_id is not None or engine.has_all_byte_fallbacks:
        return False
    if not engine.spelling.byte_level or engine.spelling.prefix or engine.spelling.suffix:
        return True
    if not engine.missing_bytes:
        return False
    rewrites = engine.config["normalizer"] or any(step["type"] == "Metaspace" for step in before_model(engine.config))
    return bool(rewrites) or not engine.missing_bytes.isdisjoint(b" " + text.encode())


def _align_block(engine: Engine, text: str, plain_specials: bool) -> Alignment:
    ids, starts, ends, lost = _by_offsets(engine, text, plain_specials) or _by_words(engine, text, plain_specials)
    distinct, inverse = np.unique(ids, return_inverse=True)
    pieces = {token_id: piece for token_id in distinct.tolist() if (piece := engine.piece(token_id))}
    kinds = np.array([piece.kind for piece in pieces.values()], np.int64)[inverse]
    alignment = Alignment(ids, starts, ends, kinds, lost, pieces)
    _mark_typed_unknowns(engine, text, alignment, plain_specials)
    trim_added_tokens(engine, text, alignment)
    _place_inserted_spaces(text, alignment, _is_space(pieces)[inverse])
    if not engine.config["normalizer"]:
        return alignment
    if not text.isascii():
        alignment = replace(alignment, ends=_ends_with_composed_marks(engine, text, alignment))
    return replace(alignment, erased=erased_inside_tokens(engine, text, alignment))


def _by_offsets(engine: Engine, text: str, plain_specials: bool) -> _Columns | None:
    """One plain encode, or None where the library would raise or its offsets cannot be trusted."""
    if may_drop(engine, text):
        return None
    if engine.unknown_id in engine.added and engine.added[engine.unknown_id].content in text:
        return None  # by its id alone, a typed unknown token cannot be told from the model's
    engine.library.encode_special_tokens = plain_specials
    try:
        encoding = engine.library.encode(text)
    except BaseException as error:
        if is_library_failure(error):
            return None
        raise
    finally:
        engine.library.encode_special_tokens = False
    token_ids = encoding.ids
    spelling = engine.spelling
    plain_bpe = (
        engine.model["type"] == "BPE" and engine.has_all_byte_fallbacks and not spelling.prefix + spelling.suffix
    )
    if spelling.byte_fallback and not plain_bpe and any(map(spelling.is_fallback, encoding.tokens)):
        return None
    ids = np.array(token_ids, np.int64)
    is_added = np.isin(ids, [key for key in engine.added.keys() & token_ids if key != engine.unknown_id])
    return ids, *offsets_of(engine, text, encoding, is_added), np.empty(0, np.int64)


def _by_words(engine: Engine, text: str, plain_specials: bool) -> _Columns:
    """Word by word, which is slower but knows where each character went."""
    tokens_of = cache(partial(word_tokens, engine))
    rows: list[tuple[int, int, int]] = []
    lost: set[int] = set()
    for word in words(engine, text, plain_specials):
        if word.added_id is not None:
            rows.append((word.added_id, word.starts[0], word.ends[0]))
            continue
        tokens, dropped = tokens_of(word.text)
        rows += [(token.id, word.starts[token.start], word.ends[token.end - 1]) for token in tokens]
        # A space that the pipeline inserted borrows the next character's span, but is not the user's to lose.
        inserted = len(word.text) > 1 and word.starts[0] == word.starts[1] and _is_mark(engine, word.text[0])
        lost.update(word.starts[index] for index in dropped if index or not inserted)
    ids, starts, ends = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    return ids, starts, ends, np.array(sorted(lost), np.int64)


def _is_mark(engine: Engine, char: str) -> bool:
    return engine.spelling.bytes_of(char) == b" "


def _is_space(pieces: dict[int, Piece]) -> np.ndarray:
    return np.array([piece.data == b" " for piece in pieces.values()], bool)


def _mark_typed_unknowns(engine: Engine, text: str, alignment: Alignment, plain_specials: bool) -> None:
    """An unknown token that was typed out is a special token like any other, and hides nothing."""
    if plain_specials or engine.unknown_id not in engine.added:
        return
    content = engine.added[engine.unknown_id].content
    for index in np.flatnonzero(alignment.kinds == Kind.UNKNOWN).tolist() if content in text else ():
        if text[alignment.starts[index] : alignment.ends[index]].strip() == content:
            alignment.kinds[index] = Kind.SPECIAL


def _place_inserted_spaces(text: str, alignment: Alignment, is_space: np.ndarray) -> None:
    """The library gives an inserted `▁` the next character's span. It gets the space it replaces, or an empty span."""
    starts, ends = alignment.starts, alignment.ends
    for index in np.flatnonzero(is_space[:-1] & (starts[:-1] == starts[1:])).tolist():
        start = ends[index] = starts[index]
        if start > (ends[index - 1] if index else 0) and text[start - 1].isspace():
            starts[index] -= 1


def _ends_with_composed_marks(engine: Engine, text: str, alignment: Alignment) -> Ints:
    """When a normalizer composes e and its accent into é, the library's span has only the e."""
    moved = np.arange(len(text) + 1)
    for start, end in spans(np.flatnonzero(~covered(alignment.starts, alignment.ends, len(text)))):
        if start == 0 or text[start].isascii() or not (grapheme := _GRAPHEME.match(text, start - 1, end)):
            continue
        if engine.normalize(grapheme[0]) != engine.normalize(text[start - 1]):
            moved[start] = grapheme.end()
    return moved[alignment.ends]
