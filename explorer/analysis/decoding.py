"""From ids back to text: pasted ids, and whether a text survives the round trip."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from explorer import limits
from explorer.analysis.segmentation import Segmentation
from explorer.analysis.text import shared_prefix
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Alignment
from explorer.tokenizer.components import before_model
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import Kind, is_whole_text, readable
from explorer.tokenizer.sources import load

# A diff takes quadratic time, so it covers only a stretch around the first difference.
_DIFF_BEFORE, _DIFF_AFTER = 40, 300


class Stretch(NamedTuple):
    original: str
    decoded: str
    stage: str | None  # the stage at fault; None where the two agree


@dataclass(frozen=True)
class RoundTrip(Displayable):
    view = "explorer.views.round_trip:round_trip_page"

    diff: tuple[Stretch, ...] = ()  # around the first difference; empty if decoding gives the text back
    clipped: bool = False  # whether the diff leaves out some of the text

    @property
    def exact(self) -> bool:
        return not self.diff

    @property
    def stages(self) -> list[str]:
        return list(dict.fromkeys(stretch.stage for stretch in self.diff if stretch.stage))


def parse_ids(pasted: str) -> list[int]:
    """Ids as people paste them: with commas, spaces or brackets, or inside `tensor([...])`."""
    bracketed = re.search(r"\[([^\[\]]*)\]", pasted)
    items = re.findall(r"[^\s,;]+", bracketed[1] if bracketed else pasted.strip().strip("()"))
    if bracketed and re.search(r"\[\s*\d", pasted[bracketed.end() :]):
        raise ExplorerError("This holds several lists of ids. Paste one at a time.")
    for item in items:
        if not re.fullmatch(r"-?[0-9]{1,18}", item):
            raise ExplorerError(f"{item[:30]!r} is not an id. Paste whole numbers, separated by commas or spaces.")
    return [int(item) for item in items]


def decode(tokenizer: Tokenizer, ids: Iterable[int], *, escape_bytes: bool = True) -> str:
    r"""The library's text for some ids, special tokens kept.

    Bytes that form no character are written `\xNN` or, without `escape_bytes`, left as the library's U+FFFD.
    """
    numbers = [int(token_id) for token_id in ids]
    if len(numbers) > limits.TEXT_CHARS:
        raise ExplorerError(f"These are {len(numbers):,} ids, and the limit is {limits.TEXT_CHARS:,}.")
    return load(tokenizer).run(_decode_known, numbers, escape_bytes, chars=len(numbers))


def _decode_known(engine: Engine, ids: list[int], escape_bytes: bool) -> str:
    outside = [token_id for token_id in dict.fromkeys(ids) if engine.piece(token_id) is None]
    if outside:
        named = ", ".join(map(str, outside[:10])) + (" and more" if len(outside) > 10 else "")
        raise ExplorerError(f"Not in this vocabulary: {named}. Do the ids come from another tokenizer?")
    return _decode(engine, ids) if escape_bytes else engine.decode(ids)


def _decode(engine: Engine, ids: list[int]) -> str:
    decoded = engine.decode(ids)
    if "\N{REPLACEMENT CHARACTER}" not in decoded:
        return decoded
    data = b"".join(piece.data for piece in map(engine.piece, ids) if piece)
    return decoded if is_whole_text(data) and "\N{REPLACEMENT CHARACTER}".encode() in data else readable(data)


def round_trip(segmentation: Segmentation) -> RoundTrip:
    """Whether decoding the text's own tokens gives the text back, and if not, where and through which stage."""
    text = segmentation.text
    if not text:
        return RoundTrip()
    return segmentation.tokenizer.run(engine_round_trip, text, segmentation.alignment, chars=len(text), typing=True)


def engine_round_trip(engine: Engine, text: str, alignment: Alignment) -> RoundTrip:
    ids = alignment.ids.tolist()
    if engine.decode(ids) == text:
        return RoundTrip()
    decoded = _decode(engine, ids)
    if decoded == text:  # the tokens hold the right bytes, and the decoder garbles them
        decoded = engine.decode(ids).replace("\N{REPLACEMENT CHARACTER}", "?")
    first = shared_prefix(text, decoded)
    start, end = max(first - _DIFF_BEFORE, 0), first + _DIFF_AFTER
    edits = SequenceMatcher(None, text[start:end], decoded[start:end], autojunk=False).get_opcodes()
    cut_short = max(len(text), len(decoded)) > end
    if cut_short and len(edits) > 2:  # the two stretches end at different places, which is no real difference
        edits.pop()
    diff = tuple(
        Stretch(
            text[start + left : start + right],
            decoded[start + decoded_left : start + decoded_right],
            None if tag == "equal" else _stage_at_fault(engine, text, alignment, start + left, start + right),
        )
        for tag, left, right, decoded_left, decoded_right in edits
    )
    return RoundTrip(diff, clipped=cut_short or start > 0)


def _is_stripped_by_added_token(engine: Engine, text: str, alignment: Alignment, start: int, end: int) -> bool:
    if not text[start:end].isspace():
        return False
    left, right = len(text[:start].rstrip()), len(text) - len(text[end:].lstrip())
    before = alignment.ids[(alignment.starts < left) & (alignment.ends >= left)].tolist()
    after = alignment.ids[(alignment.starts <= right) & (alignment.ends > right)].tolist()
    takes_from_left = any(each in engine.added and engine.added[each].rstrip for each in before)
    return takes_from_left or any(each in engine.added and engine.added[each].lstrip for each in after)


def _stage_at_fault(engine: Engine, text: str, alignment: Alignment, start: int, end: int) -> str:
    touching = (alignment.starts < max(end, start + 1)) & (alignment.ends > start)
    near = (alignment.starts <= end) & (alignment.ends >= start)
    lost = ((alignment.lost >= start) & (alignment.lost < end)).any()
    if lost or (alignment.kinds[touching if end > start else near] == Kind.UNKNOWN).any():
        return "model"
    if _is_stripped_by_added_token(engine, text, alignment, start, end):
        return "added tokens"
    # The letters keep a normalizer from treating the stretch as the start or end of a text.
    context = f"x{text[max(start - 1, 0) : end + 1]}x"
    normalized = engine.normalize(context)
    if engine.spelling.space_mark:
        normalized = normalized.replace(engine.spelling.space_mark, " ")
    at_edge = start == 0 or end == len(text)
    strips = at_edge and text[start:end].isspace() and not engine.normalize(text[start:end])
    if strips or normalized.removeprefix(" ") != context:
        return "normalizer"
    adds_space = start == end == 0 and any(step.get("add_prefix_space") for step in before_model(engine.config))
    takes_mark = bool(engine.spelling.space_mark) and engine.spelling.space_mark in text[start:end]
    covered = (alignment.ends[touching].clip(max=end) - alignment.starts[touching].clip(min=start)).sum()
    return "pre-tokenizer" if adds_space or takes_mark or covered < end - start else "decoder"
