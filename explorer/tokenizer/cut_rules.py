"""Work out a tokenizer's safe cuts, by following a separator through its pipeline.

A cut is safe if every step up to some point treats the two sides independently, and that point splits there.
Any step that is not understood means no cuts, and the text is then encoded whole.
"""

import string
from contextlib import suppress
from dataclasses import dataclass

import regex

from explorer.errors import ExplorerError
from explorer.tokenizer.components import components, pattern_of
from explorer.tokenizer.cuts import Cuts
from explorer.tokenizer.document import Config
from explorer.tokenizer.engine import Engine, build, library_failure_as
from explorer.tokenizer.regex_shape import reach

_SEPARATORS = " \n\r"
_ALPHANUMERIC = string.ascii_letters + string.digits
# Prepend characters join the next one into a grapheme, which a Precompiled normalizer maps as a unit.
_NON_SPACE = r"\S--\p{GCB=Prepend}"
_SPLIT_AT_WHITESPACE = ("Whitespace", "WhitespaceSplit", "BertPreTokenizer")
_KEEP_NON_SPACES = ("NFC", "NFD", "NFKC", "NFKD", "Lowercase")
_LINE_START = r"(?<!\n)^"


@dataclass
class _Place:
    """What is known about the place of a cut, part way through the pipeline."""

    separator: str  # what the separator has become
    needs_lead: bool = False
    left_may_be_space: bool = False  # unless it was an ASCII letter or digit
    left_must_be_alphanumeric: bool = False
    barred: str = ""  # characters that must not be on the left


def find_cuts(engine: Engine) -> Cuts:
    places = {}
    # A tokenizer whose normalizer crashes must still load, for its vocabulary and its health check.
    with suppress(ExplorerError), library_failure_as(str):
        places = {separator: place for separator in _SEPARATORS if (place := _follow(engine, separator))}
    barred = set("".join(place.barred for place in places.values()))
    barred |= set("".join(barred).swapcase())
    allowed = [char for char in _ALPHANUMERIC if char not in barred]
    if not places or not allowed:
        return Cuts({})
    narrow = any(place.left_must_be_alphanumeric for place in places.values())
    # A normalizer could turn some other character into a barred one.
    if narrow or (engine.config["normalizer"] and barred and not _only_marks_spaces(engine)):
        left = f"[{''.join(allowed)}]"
    else:
        left = f"[{_NON_SPACE}--[{regex.escape(''.join(sorted(barred)))}]]" if barred else f"[{_NON_SPACE}]"
    return Cuts({separator: allowed[0] if place.needs_lead else "" for separator, place in places.items()}, left)


def _only_marks_spaces(engine: Engine) -> bool:
    return all(
        step["type"] == "Prepend" or (step["type"] == "Replace" and pattern_of(step)[0] == " ")
        for step in components(engine.config, "normalizer")
    )


def _follow(engine: Engine, separator: str) -> _Place | None:
    place = _Place(separator)
    if not all(_through_normalizer(step, place) for step in components(engine.config, "normalizer")):
        return None
    if not _clear_of_added_tokens(engine, place, separator):
        return None
    steps = components(engine.config, "pre_tokenizer")
    verdicts = (_through_pre_tokenizer(step, place, is_first=step is steps[0]) for step in steps)
    splits = next((verdict for verdict in verdicts if verdict is not None), None)
    if not (_no_merge_across(engine, place) if splits is None else splits):
        return None
    if place.needs_lead:  # after an added token the pipeline starts afresh, which a lead would hide
        place.barred += "".join(token.content[-1] for token in engine.added.values())
        place.left_must_be_alphanumeric |= place.left_may_be_space
    return place


def _through_normalizer(step: Config, place: _Place) -> bool:
    kind = step["type"]
    if kind == "Replace":
        return _through_replace(step, place)
    if kind == "Prepend":
        place.needs_lead = True
    elif kind == "Strip":
        place.needs_lead = True
        place.left_must_be_alphanumeric |= place.left_may_be_space
    elif kind in (*_KEEP_NON_SPACES, "StripAccents", "BertNormalizer", "Nmt", "Precompiled"):
        place.left_may_be_space |= kind not in _KEEP_NON_SPACES
        normalize = build({"normalizer": step}).normalizer.normalize_str
        place.separator = normalize(place.separator)
        return len(place.separator) == 1 and normalize(_ALPHANUMERIC).lower() == _ALPHANUMERIC.lower()
    else:
        return False
    return True


def _through_replace(step: Config, place: _Place) -> bool:
    (pattern, is_regex), content = pattern_of(step), step["content"]
    if pattern == place.separator and len(content) == 1:
        place.separator = content
    elif is_regex and pattern in (r"\s+", " +", " {2,}") and len(content) == 1:
        place.left_must_be_alphanumeric |= place.left_may_be_space
        if pattern == " {2,}" and place.separator == " ":
            return bool(content == " ")
        if place.separator == " " or (pattern == r"\s+" and place.separator.isspace()):
            place.separator = content
    elif is_regex and pattern == _LINE_START:
        place.needs_lead = True
    elif pattern == " ":
        place.left_may_be_space |= not content.strip()
        return place.separator != " "
    else:
        place.left_may_be_space = True
        return bool(pattern) and not is_regex and set(pattern).isdisjoint(_ALPHANUMERIC + place.separator)
    return True


def _clear_of_added_tokens(engine: Engine, place: _Place, separator: str) -> bool:
    """Bar the cuts that would fall inside an added token, or inside the whitespace that one swallows."""
    for token in engine.added.values():
        if token.normalized and engine.config["normalizer"]:
            if any(char.isspace() or char == place.separator for char in token.content):
                return False
            place.left_must_be_alphanumeric |= place.left_may_be_space and (token.lstrip or token.rstrip)
        if token.content[0].isspace() and (token.single_word or token.rstrip):
            return False
        if token.rstrip:
            place.barred += token.content[-1]
        place.barred += "".join(part[-1:] for part in token.content.split(separator)[:-1])
    return True


def _through_pre_tokenizer(step: Config, place: _Place, is_first: bool) -> bool | None:
    """True if the step splits at the place, None if it treats the sides independently, False if neither is sure."""
    kind, at_whitespace = step["type"], place.separator.isspace()
    if _would_prefix(step, place.separator):
        if not is_first:  # an earlier step may or may not have split here, depending on the left side
            return False
        place.needs_lead = True
    if kind in _SPLIT_AT_WHITESPACE:
        return True if at_whitespace else None if kind == "WhitespaceSplit" else False
    if kind == "CharDelimiterSplit":
        return True if step["delimiter"] == place.separator else None
    if kind in ("Digits", "Punctuation"):
        return None if at_whitespace else False
    if kind == "Metaspace":
        place.separator = step["replacement"] if place.separator == " " else place.separator
        return True if place.separator == step["replacement"] and step["split"] else None
    place.left_must_be_alphanumeric |= place.left_may_be_space
    if kind == "ByteLevel":
        return at_whitespace and step["use_regex"]
    if kind == "Split":
        return _through_split(step, place)
    return False


def _would_prefix(step: Config, separator: str) -> bool:
    """Whether the step puts a space in front of a stretch that starts with this separator."""
    if step["type"] == "Metaspace":
        return step["prepend_scheme"] != "never" and separator not in (" ", step["replacement"])
    return step["type"] == "ByteLevel" and step["add_prefix_space"] and separator != " "


def _through_split(step: Config, place: _Place) -> bool | None:
    (pattern, is_regex), behavior = pattern_of(step), step["behavior"]
    if not is_regex and pattern == "":
        return behavior in ("Isolated", "Removed") and not step["invert"]
    if pattern == " " != place.separator and not step["invert"]:  # as in Gemma, whose spaces are ▁ by now
        return None
    found = reach(pattern if is_regex else regex.escape(pattern), place.separator)
    if not found.stays_on_one_side or place.separator not in _SEPARATORS:
        return False
    if behavior == "Removed" and step["invert"]:  # only matches are kept, and none crosses
        return True
    if behavior in ("Isolated", "Removed"):
        return True if found.always_matches_separator else None
    return found.always_matches_separator and behavior == "MergedWithNext" and not step["invert"] and not is_regex


def _no_merge_across(engine: Engine, place: _Place) -> bool:
    """With no split at the place, BPE still keeps the sides apart if no piece spans it.

    Unigram is left out: it breaks ties by sums of scores, whose rounding depends on all the text before.
    """
    model, spelling = engine.model, engine.spelling
    if model["type"] != "BPE" or model["ignore_merges"] or spelling.prefix or spelling.suffix:
        return False
    # A dropped character would put a different neighbour on the left, and unknown ones could fuse.
    keeps_all = engine.has_all_byte_fallbacks or (engine.unknown_id is not None and place.separator in engine.vocab)
    if not keeps_all or spelling.byte_level:
        return False
    symbol = place.separator if place.separator in engine.vocab else f"<0x{place.separator.encode()[0]:02X}>"
    neighbours = {left for left, right in model["merges"] if right.startswith(symbol)}
    place.barred += "".join(left[-1:] for left in neighbours)
    place.left_must_be_alphanumeric |= place.left_may_be_space
    return not any(spelling.is_fallback(left[-6:]) or left.endswith(model["unk_token"] or ()) for left in neighbours)
