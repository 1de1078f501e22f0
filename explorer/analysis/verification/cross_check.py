"""Whether the other libraries that would run a model give a text the ids that are on show."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.verification import explaining, worker
from explorer.analysis.verification.shrinking import shrunk
from explorer.analysis.verification.sides import Contender, Contenders
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.second_opinion import via_transformers
from explorer.wording import counted, quote

_CONTEXT_CHARS = 200


class Caveat(NamedTuple):
    library: str
    message: str
    ids: list[int] | None = None  # that library's, where they are known to be others


def has_other_libraries(tokenizer: Tokenizer) -> bool:
    return tokenizer.files.is_for_transformers or tokenizer.outline.has_native or bool(tokenizer.outline.doubts)


def cross_check(segmentation: Segmentation) -> list[Caveat]:
    found = list(_doubts(segmentation))
    tokenizer = segmentation.tokenizer
    for library, applies, check in (
        (tokenizer.outline.library, tokenizer.outline.has_native, _with_native),
        ("transformers", tokenizer.files.is_for_transformers, _with_transformers),
    ):
        try:
            found += check(segmentation) if applies else []
        except ExplorerError as error:
            found.append(Caveat(library, f"Not compared with {library}. {error.cause} {error.remedy}".strip()))
    return found


def _doubts(segmentation: Segmentation) -> Iterator[Caveat]:
    outline = segmentation.tokenizer.outline
    for doubt in outline.doubts:
        if match := next(
            filter(None, (regex.search(doubt.pattern, part.text) for part in segmentation.sequences)), None
        ):
            place = quote(match.string[max(match.start() - 3, 0) : match.end() + 3], 20)
            yield Caveat(outline.library, f"{outline.library} may give other ids at {place}. {doubt.reason}")


def _with_native(segmentation: Segmentation) -> list[Caveat]:
    tokenizer, library = segmentation.tokenizer, segmentation.tokenizer.outline.library
    sides = Contenders(Contender(tokenizer, "tokenizers", native=False), Contender(tokenizer, library))
    for part in segmentation.sequences:
        if part.plain_specials and any(name in part.text for name in tokenizer.outline.special_tokens.values()):
            continue
        ids = tokenizer.run(worker.native_ids, part.text, chars=len(part.text))
        if ids is not None and ids != part.alignment.ids.tolist():
            opening = _opening(library, len(ids), len(part.alignment.ids))
            return [
                Caveat(
                    library,
                    f"{opening} No tokenizer.json can do just what it does. {_where(sides, part, ids)}".strip(),
                    ids,
                )
            ]
    return []


def _with_transformers(segmentation: Segmentation) -> list[Caveat]:
    tokenizer, pair = segmentation.tokenizer, segmentation.pair
    built = via_transformers(tokenizer)
    theirs = segment(
        built,
        segmentation.text,
        segmentation.add_special_tokens,
        pair=pair.text if pair else None,
        plain_specials=segmentation.plain_specials,
    )
    if theirs.ids == segmentation.ids:
        return []
    sides = Contenders(Contender(tokenizer, tokenizer.outline.format, native=False), Contender(built, "transformers"))
    own_ids = (part.alignment.ids.tolist() for part in theirs.sequences)
    differing = [
        (part, ids)
        for part, ids in zip(segmentation.sequences, own_ids, strict=True)
        if ids != part.alignment.ids.tolist()
    ]
    where = (
        _where(sides, *differing[0])
        if differing
        else f"They part at the post-processor. {explaining.frames_apart(sides)}"
    )
    return [
        Caveat(
            "transformers", f"{_opening('transformers', theirs.count, segmentation.count)} {where}".strip(), theirs.ids
        )
    ]


def _opening(library: str, their_count: int, our_count: int) -> str:
    counts = "" if their_count == our_count else f": {counted(their_count, 'token')}, not {our_count:,}"
    return f"{library} gives this text other ids{counts}."


def _where(sides: Contenders, part: Segmentation, other_ids: list[int]) -> str:
    """The stage at which they first part, on a shortest example from around that place."""
    tokens = part.alignment
    shared = next(
        (index for index, pair in enumerate(zip(tokens.ids.tolist(), other_ids, strict=False)) if pair[0] != pair[1]),
        len(other_ids),
    )
    position = int(tokens.starts[shared]) if shared < len(tokens.ids) else len(part.text)
    nearby = part.text[max(position - _CONTEXT_CHARS, 0) : position + _CONTEXT_CHARS]

    def differing(texts: list[str]) -> list[int]:
        return sides.differing(texts, decoding=False)

    if not differing([nearby]):
        return f"They first part at character {position + 1:,}."
    [example] = explaining.examples(sides, shrunk([nearby], differing))
    return f"They part at the {example.stage}, as on {quote(example.text)}. {example.reason}"
