"""The steps of a tokenizer's pipeline, as typed data. Their names and settings are those of tokenizer.json."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

LARGEST_ID = 2**32 - 1

# A description says what was wanted, when a file has something else.
Id = Annotated[int, Meta(ge=0, le=LARGEST_ID, description=f"an id from 0 to {LARGEST_ID:,}")]
Size = Annotated[int, Meta(ge=0, description="a whole number of 0 or more")]
Character = Annotated[str, Meta(min_length=1, max_length=1, description="one character")]
TokenAndId = Annotated[tuple[str, Id], Meta(description="a token and its id")]
Behavior = Literal["Removed", "Isolated", "MergedWithPrevious", "MergedWithNext", "Contiguous"]
PrependScheme = Literal["always", "first", "never"]


class Component(Struct, frozen=True, tag=True):
    @property
    def type(self) -> str:
        """Its name in the file."""
        return str(self.__struct_config__.tag)


class OneOf(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, rename="pascal"):
    """An object with a single key, which says what it holds, such as {"Regex": "a+"}."""

    description: ClassVar[str]

    def __post_init__(self) -> None:
        if sum(getattr(self, name) is not None for name in self.__struct_fields__) != 1:
            raise ValueError(self.description)


class Pattern(OneOf, frozen=True):
    description = '{"String": …} or {"Regex": …}'
    string: str | None = None
    regex: str | None = None

    @property
    def text(self) -> str:
        return self.string or self.regex or ""


# Normalizers rewrite the text.


class BertNormalizer(Component, frozen=True, kw_only=True):
    clean_text: bool
    handle_chinese_chars: bool
    strip_accents: bool | None = None  # None follows `lowercase`
    lowercase: bool


class Strip(Component, frozen=True):
    strip_left: bool
    strip_right: bool


class Precompiled(Component, frozen=True):
    precompiled_charsmap: str  # SentencePiece's table, in base64


class Replace(Component, frozen=True):
    pattern: Pattern
    content: str


class Prepend(Component, frozen=True):
    prepend: str


# fmt: off
class StripAccents(Component, frozen=True): ...
class NFC(Component, frozen=True): ...
class NFD(Component, frozen=True): ...
class NFKC(Component, frozen=True): ...
class NFKD(Component, frozen=True): ...
class Lowercase(Component, frozen=True): ...
class Nmt(Component, frozen=True): ...
class ByteLevelNormalizer(Component, frozen=True, tag="ByteLevel"): ...
# fmt: on


# Pre-tokenizers cut it into pre-tokens, which are roughly words. No token reaches from one into the next.


class ByteLevel(Component, frozen=True):
    add_prefix_space: bool
    trim_offsets: bool
    use_regex: bool = True  # GPT-2's


class CharDelimiterSplit(Component, frozen=True):
    delimiter: Character


class Metaspace(Component, frozen=True):
    replacement: Character
    prepend_scheme: PrependScheme = "always"
    split: bool = True


class Split(Component, frozen=True):
    pattern: Pattern
    behavior: Behavior
    invert: bool


class Punctuation(Component, frozen=True):
    behavior: Behavior = "Isolated"


class Digits(Component, frozen=True):
    individual_digits: bool


class FixedLength(Component, frozen=True):
    length: Size = 5


# fmt: off
class BertPreTokenizer(Component, frozen=True): ...
class Whitespace(Component, frozen=True): ...
class WhitespaceSplit(Component, frozen=True): ...
class UnicodeScripts(Component, frozen=True): ...
# fmt: on


# Post-processors put special tokens around the text's own.


class BertProcessing(Component, frozen=True):
    sep: TokenAndId
    cls: TokenAndId


class RobertaProcessing(BertProcessing, frozen=True):
    trim_offsets: bool
    add_prefix_space: bool


class SequenceSlot(Struct, frozen=True):
    id: Literal["A", "B"]
    type_id: Id


class TokenSlot(Struct, frozen=True):
    id: str  # a key of `special_tokens`
    type_id: Id


class TemplateItem(OneOf, frozen=True):
    description = '{"Sequence": …} or {"SpecialToken": …}'
    sequence: SequenceSlot | None = None
    special_token: TokenSlot | None = None


class TemplateToken(Struct, frozen=True):
    id: str
    ids: list[Id]
    tokens: list[str]


class TemplateProcessing(Component, frozen=True):
    single: list[TemplateItem]
    pair: list[TemplateItem]
    special_tokens: dict[str, TemplateToken]


# Decoders turn pieces back into text.


class BPEDecoder(Component, frozen=True):
    suffix: str


class WordPieceDecoder(Component, frozen=True, tag="WordPiece"):
    prefix: str
    cleanup: bool


class CTC(Component, frozen=True):
    pad_token: str
    word_delimiter_token: str
    cleanup: bool


class StripDecoder(Component, frozen=True, tag="Strip"):
    content: Character
    start: Size
    stop: Size


class Fuse(Component, frozen=True): ...


class ByteFallback(Component, frozen=True): ...


UnicodeForm = NFC | NFD | NFKC | NFKD
SplitAtWhitespace = Whitespace | WhitespaceSplit | BertPreTokenizer

_FixedNormalizer = UnicodeForm | Lowercase | StripAccents | Nmt | ByteLevelNormalizer
_FixedPreTokenizer = SplitAtWhitespace | UnicodeScripts

Normalizer = BertNormalizer | Strip | Precompiled | Replace | Prepend | _FixedNormalizer
PreTokenizer = (
    ByteLevel | Metaspace | Split | CharDelimiterSplit | Punctuation | Digits | FixedLength | _FixedPreTokenizer
)
PostProcessor = RobertaProcessing | BertProcessing | ByteLevel | TemplateProcessing
Decoder = BPEDecoder | ByteLevel | WordPieceDecoder | Metaspace | CTC | Replace | StripDecoder | Fuse | ByteFallback
