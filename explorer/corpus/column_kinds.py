"""What a column seems to hold, by its name and by a sample of its values."""

import re
from collections.abc import Callable
from enum import IntEnum

import regex

from explorer.corpus.fields import Field

USUAL_NAMES = ("text", "content", "document", "sentence", "body")
# A name goes by its last word, so `user_id` and `reviewText` are known too.
_TEXT_NAMES = re.compile(
    "text|content|document|sentence|body|review|comment|message|tweet|post|article|abstract|summary|description|title"
    "|paragraph|passage|context|question|answer|prompt|completion|response|instruction|input|output|query|premise"
    "|hypothesis|caption|transcript|transcription|utterance|story|sequence|line|phrase|messages|conversations?"
)
_OTHER_NAMES = re.compile(
    "ids?|uu?id|guid|key|index|idx|hash|sha|md|checksum|labels?|class|category|type|tags?|sentiment|genre|topic|split"
    "|score|rating|lang|language|locale|role|license|version|urls?|uri|link|href|path|file|filename|email|address|ip"
    "|domain|date|time|timestamp|created|updated|at|author|user|username|name"
)
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_ADDRESS = re.compile(r"(?i)(\w+://|www\.)\S*|[^\s@]+@[\w.-]+|([a-z]:\\|\.{0,2}/\w).*\.\w{1,5}|\S*\.[a-z]\w{1,6}")
_IDENTIFIER = re.compile(r"(?=.*[0-9_])[\w.:/#<>+=@-]+", re.ASCII)
_DATE = re.compile(r"(?i)([\d\s,:./+-]|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*|[ap]m|utc|gmt|t|z)++")
_LETTER = regex.compile(r"\p{L}")
_SCRIPTS_WITHOUT_SPACES = "Han Hiragana Katakana Thai Lao Khmer Myanmar Tibetan Yi Tai_Tham Javanese Balinese"
UNSPACED = "[" + "".join(rf"\p{{Script={script}}}" for script in _SCRIPTS_WITHOUT_SPACES.split()) + "]"
_UNSPACED = regex.compile(UNSPACED)
_SHORT_CHARS = 300  # no id, address or label is longer
_LABEL_CHARS = 40


class Holds(IntEnum):
    """The likeliest to be wanted comes first."""

    TEXT = 0
    WORDS = 1  # single words, which may be a word list or labels
    LABELS = 2  # a few short values, again and again
    OTHER = 3  # ids, addresses, dates or numbers


def holds(column: Field) -> Holds:
    word = _last_word(column.keys[-1]) if column.keys else ""
    if column.unit == "message":
        return Holds.TEXT
    if _OTHER_NAMES.fullmatch(word):
        return Holds.OTHER
    by_values = values_hold(column.values)
    if _TEXT_NAMES.fullmatch(word) and by_values != Holds.OTHER:
        return Holds.TEXT
    return by_values


def values_hold(values: list[str]) -> Holds:
    filled = [value.strip() for value in values if value.strip()]

    def most(test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(value)) for value in filled) > len(filled)

    if most(_is_code):
        return Holds.OTHER
    if _are_labels(filled):
        return Holds.LABELS
    return Holds.TEXT if most(_is_phrase) else Holds.WORDS


def may_be_labels(column: Field) -> bool:
    """A few short phrases, such as "common crawl", in a sample too small to be sure of."""
    is_named_as_text = bool(column.keys) and _TEXT_NAMES.fullmatch(_last_word(column.keys[-1]))
    return column.unit != "message" and not is_named_as_text and _are_labels(column.values, phrase_repeats=2)


def is_known_name(cell: str) -> bool:
    """Whether a cell reads as a column's name, and not as a phrase that happens to end in such a word."""
    words = cell.split()
    if not 0 < len(words) <= 3 or len(cell) > _LABEL_CHARS or cell.rstrip()[-1] in ".!?":
        return False
    if len(words) > 1 and not all(word[0].isupper() for word in words):
        return False
    word = _last_word(cell)
    return bool(_TEXT_NAMES.fullmatch(word) or _OTHER_NAMES.fullmatch(word))


def is_number(value: str) -> bool:
    """Or a date or a time."""
    return len(value) <= _LABEL_CHARS and any(map(str.isdigit, value)) and bool(_DATE.fullmatch(value))


def _last_word(name: str) -> str:
    words: list[str] = _NAME_WORD.findall(name)
    return words[-1].lower() if words else ""


def _is_code(value: str) -> bool:
    """An id, an address, a number or a list of records."""
    if value.startswith(('[{"', "[{'")):  # a conversation that was saved as a string
        return True
    if len(value) > _SHORT_CHARS:
        return False
    return is_number(value) or bool(_ADDRESS.fullmatch(value) or _IDENTIFIER.fullmatch(value))


def _is_phrase(value: str) -> bool:
    """Several words, or something too long to be one, such as a protein."""
    start = value[:_SHORT_CHARS]
    is_long = len(start.split()) > 1 or len(start) > 24 or len(_UNSPACED.findall(start)) > 4
    return is_long and bool(_LETTER.search(start))


def _are_labels(values: list[str], phrase_repeats: int = 10) -> bool:
    """Phrases must repeat more often than single words do, to count as labels."""
    distinct = set(values)
    most_words = max((len(value.split()) for value in distinct), default=0)
    are_short = 0 < most_words <= 3 and max(map(len, distinct)) <= _LABEL_CHARS
    return are_short and len(distinct) * (2 if most_words == 1 else phrase_repeats) <= len(values)
