"""Work out a tokenizer's safe cuts, by following a separator through its pipeline.

A cut is safe if every step up to some point treats the two sides independently, and that point splits there.
Any step that is not understood means no cuts, and the text is then encoded whole.
"""

import string
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import pairwise

import regex
from msgspec import structs

from explorer.tokenizer import components as c
from explorer.tokenizer import patterns
from explorer.tokenizer.boundaries.cuts import Cuts
from explorer.tokenizer.boundaries.regex_reach import reach
from explorer.tokenizer.pieces import FALLBACK_PIECES
from explorer.tokenizer.spec import BPE, AddedToken, Spec

_SEPARATORS = " \n\r"
_CLAUSE_ENDS = "，。、"
_HAN = "".join(map(chr, range(0x4E00, 0x9FA6)))  # the ideographs that every version of Unicode has
_ALPHANUMERIC = string.ascii_letters + string.digits
# Prepend characters join the next one into a grapheme, which a Precompiled normalizer maps as a unit.
_NON_SPACE = r"\S--\p{GCB=Prepend}"
_LINE_START = r"(?<!\n)^"

Normalize = Callable[[c.Normalizer, str], str]  # runs one normalizer on a text


class _Effect(Enum):
    """What a pre-tokenizer does at the place of a cut."""

    SPLITS = auto()
    TREATS_SIDES_APART = auto()  # so a later step decides
    UNSURE = auto()


@dataclass
class _CutPlace:
    """What is known about the place of a cut, part way through the pipeline."""

    separator: str  # what the separator has become
    ends_clause: bool  # if so, an ideograph or the context prefix is on the left
    needs_prefix: bool = False
    left_may_be_space: bool = False  # or anything else, unless it was an ASCII letter or digit
    left_must_be_alphanumeric: bool = False
    barred: str = ""  # characters that must not be on the left

    def require_nonspace_on_left(self) -> None:
        self.left_must_be_alphanumeric |= self.left_may_be_space


def find_cuts(spec: Spec, normalize: Normalize) -> Cuts:
    normalize = cache(normalize)
    tokens = [_as_matched(token, spec, normalize) for token in spec.added_tokens]

    def places(separators: str) -> dict[str, _CutPlace]:
        return {each: place for each in separators if (place := _follow(spec, tokens, each, normalize))}

    words = places(_SEPARATORS)
    barred = _barred_in(words)
    allowed = [char for char in _ALPHANUMERIC if char not in barred]
    if not words or not allowed:
        return Cuts()
    # A normalizer could turn some other character into a barred one.
    may_become_barred = barred and not all(map(_only_marks_spaces, spec.normalizers))
    if may_become_barred or any(place.left_must_be_alphanumeric for place in words.values()):
        left = f"[{''.join(allowed)}]"
    else:
        left = _class_without(_NON_SPACE, barred)

    prefix = allowed[0]
    clauses = {end: place for end, place in places(_CLAUSE_ENDS).items() if _holds_after_ideograph(place, prefix)}
    prefixed = "".join(separator for separator, place in (words | clauses).items() if place.needs_prefix)
    clause_left = _class_without(f"{_HAN[0]}-{_HAN[-1]}", _barred_in(clauses))
    return Cuts("".join(words), left, prefix if prefixed else "", prefixed, "".join(clauses), clause_left)


def _holds_after_ideograph(place: _CutPlace, prefix: str) -> bool:
    """And after the context prefix, which stands in for the ideograph."""
    if place.needs_prefix and (prefix.isdigit() or prefix in place.barred.lower()):
        return False
    return not place.left_must_be_alphanumeric


def _barred_in(places: dict[str, _CutPlace]) -> set[str]:
    """Without whitespace, which is never on the left."""
    barred = "".join(place.barred for place in places.values())
    return set(barred + barred.swapcase()) - set(string.whitespace)


def _class_without(characters: str, barred: set[str]) -> str:
    return f"[[{characters}]--[{regex.escape(''.join(sorted(barred)))}]]" if barred else f"[{characters}]"


def _as_matched(token: AddedToken, spec: Spec, normalize: Normalize) -> AddedToken:
    """The library looks for a normalized token's normalized content."""
    if not (token.normalized and spec.normalizers):
        return structs.replace(token, normalized=False)
    content = token.content
    for step in spec.normalizers:
        content = normalize(step, content)
    return structs.replace(token, content=content)


def _only_marks_spaces(step: c.Normalizer) -> bool:
    return isinstance(step, c.Prepend) or (isinstance(step, c.Replace) and step.pattern.text == " ")


def _follow(spec: Spec, tokens: list[AddedToken], separator: str, normalize: Normalize) -> _CutPlace | None:
    place = _CutPlace(separator, ends_clause=separator in _CLAUSE_ENDS)
    for step in spec.normalizers:
        if not _through_normalizer(step, place, normalize):
            return None
        if place.ends_clause and place.separator not in _CLAUSE_ENDS + ",":
            return None
    if not _clear_of_added_tokens(tokens, place, separator) or not _stays_apart(spec, place):
        return None
    if place.needs_prefix:  # after an added token the pipeline starts afresh, which a context prefix would hide
        place.barred += "".join(token.content[-1:] for token in (*spec.added_tokens, *tokens))
        place.require_nonspace_on_left()
    return place


def _through_normalizer(step: c.Normalizer, place: _CutPlace, normalize: Normalize) -> bool:
    match step:
        case c.Replace():
            return _through_replace(step, place)
        case c.Prepend():
            place.needs_prefix = True
        case c.Strip():
            place.needs_prefix = True
            place.require_nonspace_on_left()
        case c.ByteLevelNormalizer():
            return False
        case _:
            is_mild = isinstance(step, c.UnicodeForm | c.Lowercase)
            place.left_may_be_space |= not (is_mild or (place.ends_clause and normalize(step, _HAN) == _HAN))
            place.separator = normalize(step, place.separator)
            return len(place.separator) == 1 and normalize(step, _ALPHANUMERIC).lower() == _ALPHANUMERIC.lower()
    return True


def _through_replace(step: c.Replace, place: _CutPlace) -> bool:
    pattern, content = step.pattern, step.content
    if pattern.text == place.separator and len(content) == 1:
        place.separator = content
    elif pattern.regex in (r"\s+", " +", " {2,}") and len(content) == 1:
        place.require_nonspace_on_left()
        if pattern.regex == " {2,}" and place.separator == " ":
            return content == " "
        if place.separator == " " or (pattern.regex == r"\s+" and place.separator.isspace()):
            place.separator = content
    elif pattern.regex == _LINE_START:
        place.needs_prefix = True
    elif pattern.regex == patterns.OUTER_SPACES and not content:
        place.needs_prefix = True
        place.barred += "▁"
        place.require_nonspace_on_left()
    elif pattern.text == " ":
        place.left_may_be_space |= not content.strip()
        return place.separator != " "
    else:
        place.left_may_be_space = True
        return bool(pattern.string) and set(pattern.text).isdisjoint(_ALPHANUMERIC + place.separator)
    return True


def _clear_of_added_tokens(tokens: list[AddedToken], place: _CutPlace, typed_separator: str) -> bool:
    """Bar the cuts that would fall inside an added token, or inside the whitespace that one swallows."""
    for token in tokens:
        content, separator = token.content, place.separator if token.normalized else typed_separator
        if token.normalized and (token.lstrip or token.rstrip or separator in content[1:]):
            place.require_nonspace_on_left()
        if content[:1].isspace() and (token.single_word or token.rstrip):
            return False
        if token.single_word and content.startswith(separator):
            return False
        if token.rstrip:
            place.barred += content[-1:]
        place.barred += "".join(left for left, right in pairwise(content) if right == separator)
    return True


def _stays_apart(spec: Spec, place: _CutPlace) -> bool:
    # Wherever this step stands, it knows the start of the text.
    marks_first = (
        step for step in spec.pre_tokenizers if isinstance(step, c.Metaspace) and step.prepend_scheme == "first"
    )
    place.needs_prefix |= any(_would_add_space(step, place.separator) for step in marks_first)
    for index, step in enumerate(spec.pre_tokenizers):
        if _would_add_space(step, place.separator):
            if index:  # an earlier step may or may not have split here, depending on the left side
                return False
            place.needs_prefix = True
        if (effect := _through_pre_tokenizer(step, place)) is not _Effect.TREATS_SIDES_APART:
            return effect is _Effect.SPLITS
    return _no_merge_across(spec, place)


def _would_add_space(step: c.PreTokenizer, separator: str) -> bool:
    """Whether the step puts a space in front of a text that starts with this separator."""
    if isinstance(step, c.Metaspace):
        return step.prepend_scheme != "never" and separator not in (" ", step.replacement)
    return isinstance(step, c.ByteLevel) and step.add_prefix_space and separator != " "


def _through_pre_tokenizer(step: c.PreTokenizer, place: _CutPlace) -> _Effect:
    at_whitespace = place.separator.isspace()
    if isinstance(step, c.ByteLevel | c.Split):
        place.require_nonspace_on_left()
    match step:
        case c.Whitespace() | c.WhitespaceSplit() | c.BertPreTokenizer() if at_whitespace:
            return _Effect.SPLITS
        case c.ByteLevel(use_regex=True) if at_whitespace or place.ends_clause:
            return _Effect.SPLITS
        case c.BertPreTokenizer() if place.ends_clause:
            return _Effect.SPLITS
        case c.Whitespace() | c.Punctuation("Isolated" | "Contiguous") if place.ends_clause:
            place.require_nonspace_on_left()
            return _Effect.SPLITS
        case c.Digits() | c.Punctuation() if at_whitespace:
            return _Effect.TREATS_SIDES_APART
        case c.Digits() if place.ends_clause:
            return _Effect.TREATS_SIDES_APART
        case c.WhitespaceSplit():
            return _Effect.TREATS_SIDES_APART
        case c.CharDelimiterSplit(delimiter):
            return _Effect.SPLITS if delimiter == place.separator else _Effect.TREATS_SIDES_APART
        case c.Metaspace(mark, _, splits):
            place.separator = mark if place.separator == " " else place.separator
            return _Effect.SPLITS if place.separator == mark and splits else _Effect.TREATS_SIDES_APART
        case c.Split():
            return _through_split(step, place)
    return _Effect.UNSURE


def _through_split(step: c.Split, place: _CutPlace) -> _Effect:
    separator, letters = place.separator, _HAN + string.ascii_letters if place.ends_clause else ""
    pattern, sets_matches_apart = step.pattern, step.behavior in ("Isolated", "Removed")
    if pattern.string == "":
        return _Effect.SPLITS if sets_matches_apart and not step.invert else _Effect.UNSURE
    if pattern.text == " " != separator and not step.invert:  # as in Gemma, whose spaces are ▁ by now
        return _Effect.TREATS_SIDES_APART
    found = reach(regex.escape(pattern.string) if pattern.string else pattern.text, separator, letters)
    if not found.stays_on_one_side or not (separator in _SEPARATORS or place.ends_clause):
        return _Effect.UNSURE
    if step.behavior == "Removed" and step.invert:  # only matches are kept, and none crosses
        return _Effect.SPLITS
    if sets_matches_apart:
        return _Effect.SPLITS if found.always_matches_separator else _Effect.TREATS_SIDES_APART
    starts_next = step.behavior == "MergedWithNext" and not step.invert and pattern.string
    return _Effect.SPLITS if found.always_matches_separator and starts_next else _Effect.UNSURE


def _no_merge_across(spec: Spec, place: _CutPlace) -> bool:
    """With no split at the place, BPE still keeps the sides apart if no piece spans it.

    Unigram is left out: it breaks ties by sums of scores, whose rounding depends on all the text before.
    """
    spelling = spec.spelling
    if not isinstance(spec.model, BPE) or spec.ignores_merges or spelling.prefix or spelling.suffix:
        return False
    # A dropped character would put a different neighbour on the left, and unknown ones could fuse.
    keeps_all = spec.has_all_byte_fallbacks or (spec.unknown_id is not None and place.separator in spec.vocab)
    if not keeps_all or spelling.byte_level:
        return False
    symbol = place.separator if place.separator in spec.vocab else FALLBACK_PIECES[place.separator.encode()[0]]
    neighbours = {left for left, right in spec.merges.pairs if right.startswith(symbol)}
    place.barred += "".join(left[-1:] for left in neighbours)
    place.require_nonspace_on_left()
    return not any(spelling.is_fallback(left[-6:]) or left.endswith(spec.unknown_piece or ()) for left in neighbours)
