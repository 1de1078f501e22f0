"""From ids back to text: pasted ids, and whether a text survives the round trip."""

import re
from collections.abc import Iterable

from explorer import limits
from explorer.analysis.decoding.records import RoundTrip
from explorer.analysis.decoding.worker import compare_decoded, decode_known
from explorer.analysis.segmentation.result import Segmentation
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load


def parse_ids(pasted: str) -> list[int]:
    """Ids as people paste them: with commas, spaces or brackets, or inside `tensor([...])`."""
    bracketed = re.search(r"\[([^\[\]]*)\]", pasted)
    items = re.findall(r"[^\s,;]+", bracketed[1] if bracketed else pasted.strip().strip("()"))
    if bracketed and re.search(r"\[\s*\d", pasted[bracketed.end() :]):
        raise ExplorerError("This holds several lists of ids.", "Paste one at a time.")
    for item in items:
        if not re.fullmatch(r"-?[0-9]{1,18}", item):
            raise ExplorerError(f"{item[:30]!r} is not an id.", "Paste whole numbers, separated by commas or spaces.")
    return [int(item) for item in items]


def decode(tokenizer: Tokenizer, ids: Iterable[int], *, escape_bytes: bool = True) -> str:
    r"""The library's text for some ids, special tokens kept.

    Bytes that form no character are written `\xNN` or, without `escape_bytes`, left as the library's U+FFFD.
    """
    numbers = [int(token_id) for token_id in ids]
    if len(numbers) > limits.TEXT_CHARS:
        raise limits.over_limit("This list", limits.TEXT_CHARS, "ids", "Decode it in parts.", len(numbers))
    return load(tokenizer).run(decode_known, numbers, escape_bytes, chars=len(numbers))


def round_trip(segmentation: Segmentation) -> RoundTrip:
    """Whether decoding the text's own tokens gives the text back, and if not, where and through which stage."""
    text = segmentation.text
    if not text:
        return RoundTrip()
    return segmentation.tokenizer.run(compare_decoded, text, segmentation.alignment, chars=len(text), typing=True)
