"""Runs in workers: decoding, and finding the stage that is to blame for each difference."""

from difflib import SequenceMatcher

from explorer.analysis.decoding.records import DiffPart, RoundTrip
from explorer.analysis.text import shared_prefix
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.backend import Backend
from explorer.tokenizer.components import ByteLevel
from explorer.tokenizer.pieces import Kind, is_whole_text, readable
from explorer.wording import listed

# A diff takes quadratic time, so it covers only the text around the first difference.
_DIFF_BEFORE, _DIFF_AFTER = 40, 300


def decode_known(backend: Backend, ids: list[int], escape_bytes: bool) -> str:
    outside = [token_id for token_id in dict.fromkeys(ids) if backend.piece(token_id) is None]
    if outside:
        named = listed(map(str, outside), 10)
        raise ExplorerError(f"Not in this vocabulary: {named}.", "Do the ids come from another tokenizer?")
    return _decode(backend, ids) if escape_bytes else backend.decode(ids)


def _decode(backend: Backend, ids: list[int]) -> str:
    decoded = backend.decode(ids)
    if "\N{REPLACEMENT CHARACTER}" not in decoded:
        return decoded
    data = b"".join(piece.data for piece in map(backend.piece, ids) if piece)
    return decoded if is_whole_text(data) and "\N{REPLACEMENT CHARACTER}".encode() in data else readable(data)


def compare_decoded(backend: Backend, text: str, alignment: Alignment) -> RoundTrip:
    ids = alignment.ids.tolist()
    if backend.decode(ids) == text:
        return RoundTrip()
    decoded = _decode(backend, ids)
    if decoded == text:  # the tokens hold the right bytes, and the decoder garbles them
        decoded = backend.decode(ids).replace("\N{REPLACEMENT CHARACTER}", "?")
    first = shared_prefix(text, decoded)
    start, end = max(first - _DIFF_BEFORE, 0), first + _DIFF_AFTER
    edits = SequenceMatcher(None, text[start:end], decoded[start:end], autojunk=False).get_opcodes()
    cut_short = max(len(text), len(decoded)) > end
    if cut_short and len(edits) > 2:  # the two texts end at different places, which is no real difference
        edits.pop()
    diff = tuple(
        DiffPart(
            text[start + left : start + right],
            decoded[start + decoded_left : start + decoded_right],
            None if tag == "equal" else _stage_at_fault(backend, text, alignment, start + left, start + right),
        )
        for tag, left, right, decoded_left, decoded_right in edits
    )
    return RoundTrip(diff, clipped=cut_short or start > 0)


def _is_stripped_by_added_token(backend: Backend, text: str, alignment: Alignment, start: int, end: int) -> bool:
    if not text[start:end].isspace():
        return False
    left, right = len(text[:start].rstrip()), len(text) - len(text[end:].lstrip())
    before = alignment.ids[(alignment.starts < left) & (alignment.ends >= left)].tolist()
    after = alignment.ids[(alignment.starts <= right) & (alignment.ends > right)].tolist()
    takes_from_left = any(each in backend.added and backend.added[each].rstrip for each in before)
    return takes_from_left or any(each in backend.added and backend.added[each].lstrip for each in after)


def _stage_at_fault(backend: Backend, text: str, alignment: Alignment, start: int, end: int) -> str:
    touching = (alignment.starts < max(end, start + 1)) & (alignment.ends > start)
    near = (alignment.starts <= end) & (alignment.ends >= start)
    lost = ((alignment.lost >= start) & (alignment.lost < end)).any()
    if lost or (alignment.kinds[touching if end > start else near] == Kind.UNKNOWN).any():
        return "model"
    if _is_stripped_by_added_token(backend, text, alignment, start, end):
        return "added tokens"
    # The letters keep a normalizer from treating the part as the start or end of a text.
    context = f"x{text[max(start - 1, 0) : end + 1]}x"
    normalized = backend.normalize(context)
    if backend.spec.spelling.space_mark:
        normalized = normalized.replace(backend.spec.spelling.space_mark, " ")
    at_edge = start == 0 or end == len(text)
    strips = at_edge and text[start:end].isspace() and not backend.normalize(text[start:end])
    if strips or normalized.removeprefix(" ") != context:
        return "normalizer"
    byte_levels = (step for step in backend.spec.pre_tokenizers if isinstance(step, ByteLevel))
    adds_space = start == end == 0 and any(step.add_prefix_space for step in byte_levels)
    takes_mark = bool(backend.spec.spelling.space_mark) and backend.spec.spelling.space_mark in text[start:end]
    in_tokens = (alignment.ends[touching].clip(max=end) - alignment.starts[touching].clip(min=start)).sum()
    return "pre-tokenizer" if adds_space or takes_mark or in_tokens < end - start else "decoder"
