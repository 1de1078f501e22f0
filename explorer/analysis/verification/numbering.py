"""Whether each id stands for the same token on both sides. No text need reach an id for that to matter."""

from typing import NamedTuple

from explorer.analysis.verification.sides import Contenders
from explorer.wording import counted, listed, quote

_MOST_TEXTS = 20


class Numbering(NamedTuple):
    explanation: str  # empty if no id has two meanings
    texts: list[str]  # some that should give those ids
    notes: list[str]
    is_unrelated: bool = False  # most of the ids that both have stand for other tokens


def compare_ids(sides: Contenders) -> Numbering:
    first, second = sides.first.pieces, sides.second.pieces
    if first == second:
        return Numbering("", [], [])
    notes = [
        f"{counted(count, 'id is', 'ids are')} only in {side.name}."
        for side, count in (
            (sides.first, len(first.keys() - second.keys())),
            (sides.second, len(second.keys() - first.keys())),
        )
        if count
    ]
    spelled_otherwise = sorted(each for each in first.keys() & second.keys() if first[each] != second[each])
    changed = [each for each in spelled_otherwise if not _means_the_same(sides, each)]
    if not changed:
        return Numbering("", [], notes)
    if len(changed) == 2 and [first[each] for each in changed] == [second[each] for each in reversed(changed)]:
        names = listed(quote(first[each]) for each in changed)
        explanation = f"The ids {changed[0]} and {changed[1]} are swapped, between {names}."
    else:
        each = changed[0]
        explanation = (
            f"{counted(len(changed), 'id stands', 'ids stand')} for other tokens: {each} is {quote(first[each])} in "
            f"{sides.first.name}, and {quote(second[each])} in {sides.second.name}."
        )
    texts = (sides.first.data[each].decode("utf-8", "ignore") for each in changed[:_MOST_TEXTS])
    return Numbering(explanation, list(filter(None, texts)), notes, 2 * len(changed) > min(len(first), len(second)))


def _means_the_same(sides: Contenders, token_id: int) -> bool:
    """`▁the` may stand for `Ġthe`, but `##the` not for `the`."""
    if sides.first.data[token_id] != sides.second.data[token_id]:
        return False
    spelled = [(side.tokenizer.outline.spelling, side.pieces[token_id]) for side in sides]
    return len({(spelling.continues_word(piece), spelling.ends_word(piece)) for spelling, piece in spelled}) == 1
