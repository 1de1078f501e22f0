"""What reading a file yields."""

from dataclasses import dataclass
from typing import Any

Config = dict[str, Any]


@dataclass(frozen=True)
class Document:
    """A tokenizer in one canonical spelling, and what was irregular about the file it came from.

    `config` is format 1.0 as `tokenizers` 0.23 reads it. It has all nine top-level keys and no other. Every
    component has its `type` and every setting, defaults filled in. Merges are pairs, in file order, duplicates kept.
    """

    config: Config
    format_version: str = "1.0"
    extra_keys: tuple[str, ...] = ()
    # What had to be undone before the library would take the file, such as "a byte-order mark".
    wrappers: tuple[str, ...] = ()
