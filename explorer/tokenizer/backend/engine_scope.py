"""What the second engine may be given: only pipelines, tokens and characters on which tests show it equal."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import regex
from msgspec import structs

from explorer.tokenizer import components as c
from explorer.tokenizer import patterns
from explorer.tokenizer.backend.library import Backend
from explorer.tokenizer.pieces import BYTE_ALPHABET, NEVER_IN_UTF8
from explorer.tokenizer.spec import BPE, AddedToken, Spec

REGEXES = (patterns.LLAMA3, patterns.QWEN2, patterns.QWEN35, patterns.GPT4O, patterns.TEKKEN)
_COMMON_BYTES = frozenset([*b"\t\n\r", *range(0x20, 0x7F), *range(0x80, 0xF1)]) - NEVER_IN_UTF8
_MARK = "▁"
_MARK_SPACES = c.Replace(c.Pattern(string=" "), _MARK)
_RECLASSIFIED = "\u0295"  # a small letter until Unicode 17
_NFC_MAKES_ASCII = "\u037e\u1fef\u212a"  # which could then complete an added token


@dataclass(frozen=True)
class Scope:
    spec: Spec  # what the engine is to load
    refused_ids: list[int]  # a text in which it finds one of these goes to the library
    digits_step: c.Digits | None  # if the pipeline begins with one, which the spec leaves out
    is_quick_on_documents: bool  # whether it does better on those than on their distinct words

    def refused_characters(self, present: str) -> str:
        """Among these, which are outside ASCII."""
        if not self.spec.spelling.byte_level:  # the others have no regex and no Unicode form
            return ""
        refused = [*_finder_of_new_characters().pre_tokenize(present), *regex.findall(_RECLASSIFIED, present)]
        if self.digits_step:
            refused += regex.findall(r"\p{N}", present)
        if self.spec.normalizers:
            refused += filter(_may_normalize_otherwise, present)
        return "".join(refused)


@cache
def _finder_of_new_characters() -> Backend:
    """The engine knows a later Unicode than the library's regexes, for which the latest letters are not letters."""
    return Backend(Spec(pre_tokenizers=(c.Split(c.Pattern(regex=r"\p{Cn}"), "Removed", invert=True),)))


@cache
def _may_normalize_otherwise(char: str) -> bool:
    """Each has its own version of Unicode. NFC of what 3.2 had is settled, and ideographs and emoji are inert."""
    is_new = unicodedata.ucd_3_2_0.category(char) == "Cn" and not regex.match(r"\p{Unified_Ideograph}|\p{Emoji}", char)
    return is_new or char in _NFC_MAKES_ASCII


def scope_of(backend: Backend) -> Scope | None:
    """None for a tokenizer that is left to the library."""
    spec, model, tokens = backend.spec, backend.spec.model, list(backend.added.values())
    if not isinstance(model, BPE) or spec.spelling.prefix or spec.spelling.suffix:
        return None
    digits_step = _leading_digits_step(spec)
    steps = spec.pre_tokenizers[1:] if digits_step else spec.pre_tokenizers
    is_byte_level = _is_byte_level(spec, steps)
    if not (is_byte_level or _is_sentencepiece(spec)) or not _has_plain_vocabulary(spec, tokens):
        return None
    if spec.normalizers and not all(_is_found_as_typed(token, is_byte_level) for token in tokens):
        return None

    # It needs a piece for each byte, so a missing one gets a stand-in.
    missing = sorted(spec.missing_bytes) if is_byte_level else []
    first_free = max([*model.vocab.values(), *backend.added]) + 1
    stand_ins = {BYTE_ALPHABET[byte]: token_id for token_id, byte in enumerate(missing, first_free)}
    # Of a merge that is listed twice, it would take the first.
    merges = list(dict.fromkeys(reversed(model.merges)))[::-1]
    model = structs.replace(model, vocab=model.vocab | stand_ins, merges=merges, dropout=None)
    served = Spec(tuple(AddedToken.as_typed(each.id, each.content) for each in tokens), spec.normalizers, steps, model)
    refused_ids = [*stand_ins.values(), *_with_rules_of_their_own(tokens, is_byte_level)]
    is_quick = _COMMON_BYTES.isdisjoint(missing)
    return Scope(served, refused_ids, digits_step, is_quick)


def _leading_digits_step(spec: Spec) -> c.Digits | None:
    """If the text can be cut at its digits beforehand, which would break an added token that has one."""
    first = spec.pre_tokenizers[0] if spec.pre_tokenizers else None
    breaks_a_token = any(regex.search("[0-9]", token.content) for token in spec.added_tokens)
    return first if isinstance(first, c.Digits) and not breaks_a_token else None


def _is_byte_level(spec: Spec, steps: tuple[c.PreTokenizer, ...]) -> bool:
    if spec.spelling.byte_fallback or [step.type for step in spec.normalizers] not in ([], ["NFC"]):
        return False
    match steps:
        case [c.ByteLevel(use_regex=True)]:
            return True
        case [split, c.ByteLevel(use_regex=False, add_prefix_space=False)]:
            return split in [patterns.split_on(each) for each in REGEXES]
    return False


def _is_sentencepiece(spec: Spec) -> bool:
    if not spec.has_all_byte_fallbacks or spec.ignores_merges or _MARK not in spec.vocab:
        return False
    # It takes <0x61> and `a` for one piece.
    if any("<0x" in left or "<0x" in right for left, right in spec.merges.pairs):
        return False
    match spec.pre_tokenizers:
        case [] | [c.Split(c.Pattern(string=" "), "MergedWithPrevious", invert=False)]:
            return spec.normalizers in [(_MARK_SPACES,), (c.Prepend(_MARK), _MARK_SPACES)]
        case [c.Metaspace(replacement)]:
            return replacement == _MARK and not spec.normalizers
    return False


def _has_plain_vocabulary(spec: Spec, tokens: list[AddedToken]) -> bool:
    """Its tables are indexed by id, so each piece needs one of its own, and no id may be huge."""
    ids = set(spec.vocab.values())
    is_shared = any(token.id in ids and spec.vocab.get(token.content) != token.id for token in tokens)
    return len(ids) == len(spec.vocab) > 0 and max(ids) < 2 * len(ids) and not is_shared


def _is_found_as_typed(token: AddedToken, is_byte_level: bool) -> bool:
    """Whether the library can find the token only where the text has its very characters."""
    return not token.normalized or (token.content.isascii() and (is_byte_level or " " not in token.content))


def _with_rules_of_their_own(tokens: list[AddedToken], is_byte_level: bool) -> list[int]:
    """The engine is told to match each added token as it is typed, all in one pass.

    The library finds the normalized ones in a second pass. For runs of spaces that comes to the same, unless a token
    of the first pass could begin within one.
    """
    is_one_pass = is_byte_level and not any(token.content[:1] == " " for token in tokens if not token.normalized)
    return [
        token.id
        for token in tokens
        if token.lstrip
        or token.rstrip
        or token.single_word
        or (token.normalized and not (is_one_pass and not token.content.strip(" ")))
    ]
