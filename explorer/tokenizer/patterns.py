"""The regexes with which well-known tokenizers cut a text into words. None drops a character."""

from explorer.tokenizer.components import ByteLevel, Pattern, Split

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
# GPT-2's ends a word at each combining mark, and most vowels of Hindi, Tamil or Thai are such marks.
GPT2_WITH_MARKS = GPT2.replace(r" ?\p{L}+", r" ?[\p{L}\p{M}]+")

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_ONE_SIGN = r"[^\r\n\p{L}\p{N}]?"
_WHITESPACE = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
GPT4 = "|".join([_CONTRACTION, _ONE_SIGN + r"\p{L}+", r"\p{N}{1,3}", r" ?[^\s\p{L}\p{N}]+[\r\n]*", _WHITESPACE])
_CASED_WORDS = [f"{_ONE_SIGN}{word}{_CONTRACTION}?" for word in (f"{_UPPER}*{_LOWER}+", f"{_UPPER}+{_LOWER}*")]
GPT4O = "|".join([*_CASED_WORDS, r"\p{N}{1,3}", r" ?[^\s\p{L}\p{N}]+[\r\n/]*", _WHITESPACE])


def split_on(pattern: str) -> Split:
    return Split(Pattern(regex=pattern), "Isolated", invert=False)


def byte_level(use_regex: bool) -> ByteLevel:
    """With `use_regex`, it first cuts as GPT-2 does."""
    return ByteLevel(add_prefix_space=False, trim_offsets=False, use_regex=use_regex)
