"""A regex that `tokenizers` 1.x runs on fancy-regex, rewritten to match the same on 0.23's Oniguruma.

Only constructs that are known to agree, or to have an exact rewriting, get through.
"""

import re
from dataclasses import dataclass, field

from explorer.tokenizer.regex_syntax import Group, RegexNode, Repeat, parse_regex, regex_parts

# POSIX classes are ASCII in fancy-regex and Unicode in Oniguruma.
_POSIX = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7F", "blank": r"\t ", "cntrl": r"\x00-\x1F\x7F",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": r"\t-\r ",
    "upper": "A-Z", "word": "0-9A-Za-z_", "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_PROPERTY = re.compile(r"(?:(?:sc|script|gc|general_category)[=:])?(?!word$|graph$|print$)([\w -]+)", re.IGNORECASE)

# The zero-width joiners are word characters only in fancy-regex.
_WORD = r"[\w\x{200C}\x{200D}]"
_FANCY_ESCAPES = {
    r"\w": _WORD,
    r"\W": r"[^\w\x{200C}\x{200D}]",
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
}
# Ignoring case, Oniguruma also matches these to one character, such as ß or ﬁ.
_LIGATURES = ("ss", "st", "ff", "fi", "fl")


class Untranslatable(Exception):
    """Its message is the part of the pattern that has no exact equivalent."""


@dataclass
class _OpenGroup:
    flags: frozenset[str]
    start: int


@dataclass
class _Rewriter:
    is_fancy: bool
    out: list[str] = field(default_factory=list)
    groups: list[_OpenGroup] = field(default_factory=lambda: [_OpenGroup(frozenset(), -1)])
    in_class: bool = False
    atom_start: int = 0

    def add(self, kind: str, part: str, in_class: bool) -> None:
        self.in_class = in_class
        if not self.in_class and kind != "repeat":
            self.atom_start = len(self.out)
        if "i" in self.groups[-1].flags:
            self._check_caseless(kind, part)
        self.out.append(getattr(self, f"_{kind}")(part))

    def _check_caseless(self, kind: str, part: str) -> None:
        """The engines fold the case of ASCII alike, and of little else."""
        is_wide_class = self.in_class and part in (r"\w", r"\W", r"\S", r"\D", r"\H")
        if kind in ("property", "code", "posix") or is_wide_class or part.startswith("[^") or not part.isascii():
            raise Untranslatable(f"(?i) with {part}")

    def _property(self, part: str) -> str:
        name = _PROPERTY.fullmatch(part[2:].strip("{}"))
        if name is None:
            raise Untranslatable(part)
        return f"{part[:2]}{{{name[1]}}}"

    def _code(self, part: str) -> str:
        # Oniguruma reads \xE9 as a byte, not as é.
        code = int(part[2:].strip("{}"), 16)
        return part if re.fullmatch(r"\\x[0-7].|\\x\{.*|\\u\w+", part) else rf"\x{{{code:X}}}"

    def _escape(self, part: str) -> str:
        letter = part[1]
        if letter in "wW" or (letter in "bB" and not self.in_class):
            return _FANCY_ESCAPES[part] if self.is_fancy else part
        is_word_edge = letter in "<>" and self.is_fancy and not self.in_class
        known = "dDsShHnrtfvae" if self.in_class else "dDsShHnrtfvaeAz123456789"
        if is_word_edge or (letter.isalnum() and letter.isascii() and letter not in known):
            raise Untranslatable(part)
        return part

    def _posix(self, part: str) -> str:
        name = part.strip("[:^]")
        if not self.in_class or name not in _POSIX:
            raise Untranslatable(part)
        return f"[^{_POSIX[name]}]" if "^" in part else f"[{_POSIX[name]}]"

    def _bracket(self, part: str) -> str:
        return part.replace("]", r"\]")

    def _flags(self, part: str) -> str:
        on, _, off = part[2:-1].partition("-")
        group = self.groups[-1]
        # Past the start of a group, Oniguruma makes (?i) swallow the alternatives that follow.
        is_misplaced = part.endswith(")") and len(self.out) != group.start + 1
        if is_misplaced or not set(on + off) <= set("ims" if self.is_fancy else "i"):
            raise Untranslatable(part)
        flags = group.flags.union(on).difference(off)
        case = "i" if "i" in on else "-i" if "i" in off else ""
        if part.endswith(")"):
            group.flags = flags
            return f"(?{case})" if case else ""
        self.groups.append(_OpenGroup(flags, len(self.out)))
        return f"(?{case}:"

    def _group(self, part: str) -> str:
        self.groups.append(_OpenGroup(self.groups[-1].flags, len(self.out)))
        return "(" if re.fullmatch(r"\(\?P?<\w+>", part) else part

    def _repeat(self, part: str) -> str:
        if part.endswith("}+") and self.is_fancy:
            # Possessive, where Oniguruma would repeat the repeat.
            self.out[self.atom_start :] = ["(?>" + "".join(self.out[self.atom_start :])]
            return f"{part[:-1]})"
        # Lazy, which changes nothing, where Oniguruma would read "optional".
        return part[:-1] if re.fullmatch(r"\{\d+\}\?", part) else part

    def _other(self, part: str) -> str:
        flags = self.groups[-1].flags
        if self.in_class:
            if len(part) > 1:
                raise Untranslatable(part)
            return part
        if part.startswith("("):
            raise Untranslatable(part)
        if part == ")" and len(self.groups) > 1:
            self.atom_start = self.groups.pop().start
        if part == "^" and self.is_fancy:
            # Oniguruma's own ^ does not match after a final line break.
            return r"(?<![^\n])" if "m" in flags else r"\A"
        if part == "$" and self.is_fancy:
            return "$" if "m" in flags else r"\z"
        if part == "." and "s" in flags:
            return r"[\s\S]"
        if "i" in flags and "".join([*self.out[-1:], part]).lower() in _LIGATURES:
            return f"[{part.lower()}{part.upper()}]"
        return part


def may_match_nothing_at_start(pattern: str) -> bool:
    """Whether the regex may have a match of no characters at the start of a text."""

    def may_be_empty(node: RegexNode) -> bool:
        match node:
            case Repeat(body, least, _):
                return least == 0 or may_be_empty(body)
            case Group(opening, alternatives):
                return opening in ("(?=", "(?!", "(?<!") or any(all(map(may_be_empty, each)) for each in alternatives)
        return re.fullmatch(r"[$^]|\\[AzbB1-9]|\(\?.*\)", node) is not None

    try:
        return may_be_empty(parse_regex(pattern))
    except RecursionError:
        return True


def to_oniguruma(pattern: str, syntax: str) -> str:
    """`syntax` is "fancy_regex", or "oniguruma" for 1.x's close imitation of it. Raises `Untranslatable`."""
    rewriter = _Rewriter(is_fancy=syntax == "fancy_regex")
    for kind, part, class_depth in regex_parts(pattern):
        rewriter.add(kind, part, class_depth > 0)
    return "".join(rewriter.out)
