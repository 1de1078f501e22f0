"""How a corpus is to be read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    column: str | None = None
    whole_files: bool | None = False  # whether a text file is one document; with None, only source code is
    by_file: bool | None = None  # whether each file is a corpus; by default it is, unless they form a tree or are many
    wants_chats: bool = False  # whether a conversation is one document, rather than one a message
