"""What a spec was read from, and where the spec may fall short of that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from explorer.tokenizer.components import Component
from explorer.tokenizer.files import TOKENIZER_JSON


class Doubt(NamedTuple):
    """Texts on which a library that we cannot run may give other ids than our translation of its file."""

    pattern: str  # for the `regex` module
    reason: str  # a sentence


class NativeTokenizer(NamedTuple):
    """The file's own library, with the file loaded."""

    encode: Callable[[str], list[int]]
    decode: Callable[[list[int]], str]
    normalize: Callable[[str], str] = str


@dataclass(frozen=True)
class Origin:
    format: str = TOKENIZER_JSON
    library: str = "tokenizers"  # whose ids the file defines
    open_native: Callable[[], NativeTokenizer] | None = None  # if that is another library, and we can run it
    doubts: tuple[Doubt, ...] = ()
    states_frame: bool = True  # whether the files say which tokens go around a text
    controls: frozenset[str] = frozenset()  # special tokens that its library never reads from a text
    step_names: Mapping[Component, str] = field(default_factory=dict)  # the setting that a translated step stands for

    config_only: tuple[str, ...] = ()  # added tokens that only the model's config has
    shadowed: tuple[str, ...] = ()  # tokens in older config files, which a newer one overrules

    # What was irregular about a tokenizer.json.
    format_version: str = "1.0"
    extra_keys: tuple[str, ...] = ()
    wrappers: tuple[str, ...] = ()  # what the library would not have read past, such as "a byte-order mark"
    lacks_pair_template: bool = False
