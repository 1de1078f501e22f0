"""Encode a text with the library, and correct the offsets where the library's are wrong."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import regex

from explorer.arrays import Bools, Ints, char_edges, covered, spans
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend.failures import LibraryError
from explorer.tokenizer.backend.library import Backend, Encoding
from explorer.tokenizer.backend.pre_tokenizing import corrected_offsets, offsets_may_drift, pre_tokens
from explorer.tokenizer.backend.removals import erased_inside_tokens, trim_added_tokens
from explorer.tokenizer.backend.threads import in_threads
from explorer.tokenizer.backend.word_tokens import word_tokens
from explorer.tokenizer.boundaries.cuts import Excerpt
from explorer.tokenizer.components import Metaspace
from explorer.tokenizer.pieces import Kind
from explorer.tokenizer.spec import BPE, Spec, Unigram

# One encode takes some 260 bytes of memory a character, so long texts go block by block.
_BLOCK_CHARS = 8192
_GRAPHEME = regex.compile(r"\X")

_Columns = tuple[Ints, Ints, Ints, Ints]  # ids, starts, ends, lost


def align(backend: Backend, text: str, plain_specials: bool = False) -> Alignment:
    def aligned(block: Excerpt) -> Alignment:
        return _align_block(backend, block.text, plain_specials).placed(block)

    blocks = backend.cuts.excerpts(text, _BLOCK_CHARS)
    # `plain_specials` is a setting of the library's, which one thread cannot change under another.
    return Alignment.join(list(map(aligned, blocks)) if plain_specials else in_threads(aligned, blocks))


def may_drop(spec: Spec, data: bytes) -> bool:
    """Whether BPE might silently drop a character of this text. False is certain; True needs a closer look."""
    if not isinstance(spec.model, BPE) or spec.unknown_id is not None or spec.has_all_byte_fallbacks:
        return False
    if not spec.spelling.byte_level or spec.spelling.prefix or spec.spelling.suffix:
        return True
    if not spec.missing_bytes:
        return False
    rewrites = spec.normalizers or any(isinstance(step, Metaspace) for step in spec.pre_tokenizers)
    return bool(rewrites) or any(byte in data or byte == 32 for byte in spec.missing_bytes)


def _align_block(backend: Backend, text: str, plain_specials: bool) -> Alignment:
    if not offsets_may_drift(backend, text):
        return _align_whole(backend, text, plain_specials)
    words = backend.cuts.excerpts(text, 1)
    return Alignment.join([_align_whole(backend, each.text, plain_specials).placed(each) for each in words])


def _align_whole(backend: Backend, text: str, plain_specials: bool) -> Alignment:
    ids, starts, ends, lost = _by_offsets(backend, text, plain_specials) or _by_words(backend, text, plain_specials)
    distinct, inverse = np.unique(ids, return_inverse=True)
    pieces = backend.pieces(distinct.tolist())
    kinds = np.array([piece.kind for piece in pieces.values()], np.int64)[inverse]
    alignment = Alignment(ids, starts, ends, kinds, lost, pieces)
    _mark_typed_unknowns(backend, text, alignment, plain_specials)
    trim_added_tokens(backend, text, alignment)
    is_space = np.array([piece.data == b" " for piece in pieces.values()], bool)[inverse]
    _place_inserted_spaces(text, alignment, is_space)
    if not backend.spec.normalizers:
        return alignment
    if not text.isascii():
        alignment = replace(alignment, ends=_ends_with_composed_marks(backend, text, alignment))
    return replace(alignment, erased=erased_inside_tokens(backend, text, alignment))


def _by_offsets(backend: Backend, text: str, plain_specials: bool) -> _Columns | None:
    """One plain encode, or None where the library would raise or its offsets cannot be trusted."""
    spec, spelling = backend.spec, backend.spec.spelling
    if may_drop(spec, text.encode()):
        return None
    if spec.unknown_id in backend.added and backend.added[spec.unknown_id].content in text:
        return None  # by its id alone, a typed unknown token cannot be told from the model's
    try:
        encoding = backend.encode_with_offsets(text, plain_specials)
    except LibraryError:
        return None
    used = set(encoding.ids.tolist())
    plain_bpe = isinstance(spec.model, BPE) and spec.has_all_byte_fallbacks and not spelling.prefix + spelling.suffix
    may_misplace_bytes = spelling.byte_fallback and not plain_bpe
    fallbacks = {
        key: piece.data
        for key, piece in backend.pieces(used if may_misplace_bytes else ()).items()
        if spelling.is_fallback(piece.raw)
    }
    if fallbacks and not (isinstance(spec.model, Unigram) and _place_bytes(text, encoding, fallbacks)):
        return None
    is_added = np.isin(encoding.ids, list(backend.added.keys() & used - {spec.unknown_id}))
    return encoding.ids, *corrected_offsets(backend, text, encoding, is_added), np.empty(0, np.int64)


def _place_bytes(text: str, encoding: Encoding, fallbacks: dict[int, bytes]) -> bool:
    """Unigram gives each byte token the span of a whole unknown run. False if the run is not the text as typed."""
    places = np.flatnonzero(np.isin(encoding.ids, list(fallbacks)))
    starts, ends = encoding.starts[places], encoding.ends[places]
    is_first = np.diff(starts, prepend=-1) != 0
    runs = [text[start:end] for start, end in zip(starts[is_first].tolist(), ends[is_first].tolist(), strict=True)]
    data = b"".join(map(fallbacks.__getitem__, encoding.ids[places].tolist()))
    if data != "".join(runs).encode():
        return False
    characters = np.flatnonzero(covered(starts[is_first], ends[is_first], len(text)))
    if len(characters) != sum(map(len, runs)):
        return False
    encoding.starts[places] = characters.repeat(np.diff(char_edges(np.frombuffer(data, np.uint8))))
    encoding.ends[places] = encoding.starts[places] + 1
    return True


def _by_words(backend: Backend, text: str, plain_specials: bool) -> _Columns:
    """Word by word, which is slower but knows where each character went."""
    tokens_of = cache(partial(word_tokens, backend))
    rows: list[tuple[int, int, int]] = []
    lost: set[int] = set()
    for word in pre_tokens(backend, text, plain_specials):
        if word.added_id is not None:
            rows.append((word.added_id, word.starts[0], word.ends[0]))
            continue
        tokens, dropped = tokens_of(word.text)
        rows += [(token.id, word.starts[token.start], word.ends[token.end - 1]) for token in tokens]
        # A space that the pipeline inserted borrows the next character's span, but is not the user's to lose.
        shares_span = len(word.text) > 1 and word.starts[0] == word.starts[1]
        inserted = shares_span and backend.spec.spelling.bytes_of(word.text[0]) == b" "
        lost.update(word.starts[index] for index in dropped if index or not inserted)
    ids, starts, ends = np.array(rows, np.int64).reshape(-1, 3).T.copy()
    return ids, starts, ends, np.array(sorted(lost), np.int64)


def _mark_typed_unknowns(backend: Backend, text: str, alignment: Alignment, plain_specials: bool) -> None:
    """An unknown token that was typed out is a special token like any other, and hides nothing."""
    if plain_specials or backend.spec.unknown_id not in backend.added:
        return
    content = backend.added[backend.spec.unknown_id].content
    for index in np.flatnonzero(alignment.kinds == Kind.UNKNOWN).tolist() if content in text else ():
        if text[alignment.starts[index] : alignment.ends[index]].strip() == content:
            alignment.kinds[index] = Kind.SPECIAL


def _place_inserted_spaces(text: str, alignment: Alignment, is_space: Bools) -> None:
    """The library gives an inserted `▁` the next character's span. It gets the space it replaces, or an empty span."""
    starts, ends = alignment.starts, alignment.ends
    for index in np.flatnonzero(is_space[:-1] & (starts[:-1] == starts[1:])).tolist():
        start = ends[index] = starts[index]
        if start > (ends[index - 1] if index else 0) and text[start - 1].isspace():
            starts[index] -= 1


def _ends_with_composed_marks(backend: Backend, text: str, alignment: Alignment) -> Ints:
    """When a normalizer composes e and its accent into é, the library's span has only the e."""
    moved = np.arange(len(text) + 1)
    for start, end in spans(np.flatnonzero(~covered(alignment.starts, alignment.ends, len(text)))):
        if start == 0 or text[start].isascii() or not (grapheme := _GRAPHEME.match(text, start - 1, end)):
            continue
        if backend.normalize(grapheme[0]) != backend.normalize(text[start - 1]):
            moved[start] = grapheme.end()
    return moved[alignment.ends]
