"""Text as HTML, with a visible mark for characters that have no shape of their own."""

import unicodedata

import regex
from markupsafe import Markup, escape

from explorer.views.markup import NOTHING, html
from explorer.wording import clipped

_INVISIBLE = r"[\p{Cf}\p{Default_Ignorable_Code_Point}\p{Zl}\p{Zp}\p{Noncharacter_Code_Point}]"
_ALWAYS = regex.compile(r"[\p{Cc}--\t]", regex.V1)
# A joiner inside an emoji or an Indic cluster is part of its shape, and must stay in it.
_ON_REQUEST = regex.compile(rf"[\p{{Cc}}\p{{Zs}}]|(?![\u200d\ufe00-\ufe0f\U000e0020-\U000e007f]){_INVISIBLE}")
_EVERY = regex.compile(rf"[\p{{Cc}}\p{{Zs}}]|{_INVISIBLE}")
_ONLY_INVISIBLE = regex.compile(rf"{_INVISIBLE}+")
_LEADING_MARKS = regex.compile(r"\G[\p{M}--\p{Default_Ignorable_Code_Point}]", regex.V1)
_MOST_MARKS = 8  # between two letters that join
_JOINING, _MARKS = regex.compile(r"[\p{jt=D}\p{jt=L}\p{jt=C}]"), rf"\p{{jt=T}}{{0,{_MOST_MARKS}}}"
_JOIN = regex.compile(rf"(?<={_JOINING.pattern}{_MARKS})(?={_MARKS}[\p{{jt=D}}\p{{jt=R}}\p{{jt=C}}])")
_DRAWN_IN_PLACE = {" ": "space", "\t": "tab", "\n": "newline"}
_NAMES = {
    "\n": "↵",
    "\r": "CR",
    "\t": "→",
    " ": "·",
    "\xa0": "NBSP",
    "\xad": "SHY",
    "\u200b": "ZWSP",
    "\u200c": "ZWNJ",
    "\u200d": "ZWJ",
    "\u200e": "LRM",
    "\u200f": "RLM",
    "\ufeff": "BOM",
}


def name_of(char: str) -> str:
    return _NAMES.get(char) or f"U+{ord(char):04X}"


def _marked(match: regex.Match[str]) -> str:
    """The character stays in the page, so that copying gives the user's text. The style sheet draws its mark."""
    char = match[0]
    if char in _DRAWN_IN_PLACE:
        return f'<i class="{_DRAWN_IN_PLACE[char]}">{char}</i>'
    # An HTML parser would drop a NUL and rewrite a bare CR.
    kept = {"\0": "", "\r": "&#13;"}.get(char, char)
    return f'<i class="mark" data-mark="{name_of(char)}"><i>{kept}</i></i>'


def text_html(text: str, show_invisible: bool = False) -> Markup:
    """The text itself. Line ends and control characters are always marked, and other invisible ones on request."""
    if text.isascii() and text.isprintable() and not show_invisible:
        return escape(text)
    pattern = _EVERY if _ONLY_INVISIBLE.fullmatch(text) else _ON_REQUEST if show_invisible else _ALWAYS
    return Markup(pattern.sub(_marked, str(escape(text))))


def detached_html(text: str, show_invisible: bool = False) -> Markup:
    """As `text_html`, for a text that is shown apart from what precedes it. A mark then has no letter, and no width."""
    marks = _LEADING_MARKS.findall(text)
    drawn = (html(t'<i class="detached" data-mark="{on_circle(mark)}"><i>{mark}</i></i>') for mark in marks)
    return html(t"{drawn}{text_html(text[len(marks) :], show_invisible)}")


def needing_markup(text: str, show_invisible: bool) -> set[str]:
    """Some of its characters. Any part of it that has none of them is its own `text_html`."""
    found = {*_EVERY.findall("".join(set(text))), *"&<>'\""}
    return found if show_invisible else found - {" "}


def joins_within(text: str, start: int, end: int) -> set[int]:
    """The positions from `start` to `end` at which the letters on either side are written joined, as in Arabic."""
    if not _JOINING.search(text, max(start - _MOST_MARKS - 1, 0), end):
        return set()
    return {join.start() for join in _JOIN.finditer(text, max(start - _MOST_MARKS - 1, 0), end + _MOST_MARKS + 1)}


def on_circle(char: str) -> str:
    """A label for one character, in which a combining mark sits on a dotted circle."""
    return f"◌{char}" if _LEADING_MARKS.match(char) else label(char)


def label(text: str, most: int = 60) -> str:
    """A piece as one line of plain text, in which every character can be seen."""

    def shown(match: regex.Match[str]) -> str:
        name = name_of(match[0])
        return name if len(name) == 1 else f"‹{name}›"

    return _EVERY.sub(shown, clipped(text, most))


def code_point(char: str) -> str:
    return f"U+{ord(char):04X} {unicodedata.name(char, '')}".strip()


def change_html(old: str, new: str, title: str = "") -> Markup:
    sides = (("del", old), ("ins", new))
    return NOTHING.join(
        html(t'<{tag} title="{title}">{detached_html(text, True)}</{tag}>') for tag, text in sides if text
    )
