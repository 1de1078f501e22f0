"""The regexes with which well-known tokenizers cut a text into words. None drops a character."""

from explorer.tokenizer.components import ByteLevel, Pattern, Split

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
# GPT-2's ends a word at each combining mark, and most vowels of Hindi, Tamil or Thai are such marks.
GPT2_WITH_MARKS = GPT2.replace(r" ?\p{L}+", r" ?[\p{L}\p{M}]+")

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_ONE_SIGN = r"[^\r\n\p{L}\p{N}]?"
_WHITESPACE = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_CASED_WORDS = [f"{_ONE_SIGN}{_UPPER}*{_LOWER}+", f"{_ONE_SIGN}{_UPPER}+{_LOWER}*"]

LLAMA3 = "|".join([_CONTRACTION, _ONE_SIGN + r"\p{L}+", r"\p{N}{1,3}", _SIGNS + r"[\r\n]*", _WHITESPACE])
# tiktoken keeps the whitespace at the end of a text in one piece.
GPT4 = LLAMA3.replace(_WHITESPACE, r"\s++\z|" + _WHITESPACE)
QWEN2 = LLAMA3.replace(r"\p{N}{1,3}", r"\p{N}")
QWEN35 = QWEN2.replace(r"\p{L}+", r"[\p{L}\p{M}]+").replace(_SIGNS, r" ?[^\s\p{L}\p{M}\p{N}]+")
GPT4O = "|".join(
    [*(f"{word}{_CONTRACTION}?" for word in _CASED_WORDS), r"\p{N}{1,3}", _SIGNS + r"[\r\n/]*", _WHITESPACE]
)
TEKKEN = "|".join([*_CASED_WORDS, r"\p{N}", _SIGNS + r"[\r\n/]*", _WHITESPACE])

BY_NAME = {"GPT-2": GPT2, "GPT-4": GPT4, "GPT-4o": GPT4O, "Llama-3": LLAMA3, "Qwen2": QWEN2, "Tekken": TEKKEN}

# SentencePiece's remove_extra_whitespaces: a run becomes one space, and none is left at either end.
SPACE_RUNS, OUTER_SPACES = " {2,}", r"\A |[ ▁]+\z"


def named(name: str) -> str | None:
    """However it is capitalised or hyphenated."""
    wanted = name.strip().lower().replace("-", "").replace(" ", "")
    return next((pattern for each, pattern in BY_NAME.items() if each.lower().replace("-", "") == wanted), None)


def ascii_cased(pattern: str) -> str:
    """As llama.cpp runs GPT-4o's or Tekken's: any letter outside ASCII passes for a capital and for a small one."""
    return pattern.replace(_UPPER, r"(?:[^\P{L}a-z]|\p{M})").replace(_LOWER, r"(?:[^\P{L}A-Z]|\p{M})")


def split_on(pattern: str) -> Split:
    return Split(Pattern(regex=pattern), "Isolated", invert=False)


def byte_level(use_regex: bool) -> ByteLevel:
    """With `use_regex`, it first cuts as GPT-2 does."""
    return ByteLevel(add_prefix_space=False, trim_offsets=False, use_regex=use_regex)
