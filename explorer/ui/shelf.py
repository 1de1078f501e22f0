"""The tokenizers that one visitor can choose from, and the other things that they uploaded."""

import threading
from dataclasses import dataclass
from functools import cache
from typing import Any
from weakref import WeakSet

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.bundled import bundled_bytes, catalog
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources import distinct_name
from explorer.views.marks import label

MOST_NAME_CHARS = 60

# Named on the command line, and offered to every visitor.
offered: list[Tokenizer] = []

_shelves: WeakSet["Shelf"] = WeakSet()
_accounts = threading.Lock()


@cache
def bundled(name: str) -> Tokenizer:
    return Tokenizer.from_bytes(bundled_bytes(name), name)


@dataclass(frozen=True)
class Entry:
    loaded: Tokenizer | None  # None for a bundled one, which is loaded on first use
    link_name: str | None  # what brings it back in someone else's browser; None for an upload
    own: bool = False  # whether it counts towards the visitor's limits
    bundled_name: str | None = None


class Shelf:
    """Belongs to one visitor, in memory only. All their tabs share it."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._kept: dict[str, tuple[Any, int]] = {}
        self.restore()
        with _accounts:
            _shelves.add(self)

    def restore(self) -> None:
        """Put back the offered and bundled tokenizers that were removed."""
        present = {entry.link_name for entry in self.entries.values()}
        standard = {each.name: Entry(each, each.name) for each in offered}
        standard |= {name: Entry(None, name, bundled_name=name) for name in catalog() if name not in standard}
        for name, entry in standard.items():
            if name not in present:
                self.entries[distinct_name(name, self.entries)] = entry

    @property
    def names(self) -> list[str]:
        """The visitor's own first."""
        return sorted(self.entries, key=lambda name: not self.entries[name].own)

    def get(self, name: str) -> Tokenizer:
        entry = self.entries.get(name)
        if entry is None:
            raise ExplorerError("That tokenizer is no longer loaded. Choose another in the sidebar.")
        return (entry.loaded or bundled(entry.bundled_name)).renamed(name)

    def linked(self, link_name: str) -> str | None:
        """The name under which this shelf has the tokenizer that a link names."""
        by_link = {entry.link_name: name for name, entry in self.entries.items()}
        return by_link.get(link_name, link_name if link_name in self.entries else None)

    def add(self, tokenizer: Tokenizer, link_name: str | None = None) -> str:
        """Returns the name that it got, which no other has."""
        for name, entry in self.entries.items():
            if entry.loaded == tokenizer:
                return name
        with _accounts:
            if sum(entry.own for entry in self.entries.values()) >= limits.VISITOR_TOKENIZERS:
                raise ExplorerError(
                    f"You have added {limits.VISITOR_TOKENIZERS} tokenizers. Remove one to add another."
                )
            self._make_room(len(tokenizer.data))
            name = distinct_name(_tidy(tokenizer.name), self.entries)
            self.entries = self.entries | {name: Entry(tokenizer, link_name, own=True)}
        return name

    def rename(self, name: str, wanted: str) -> str:
        wanted = distinct_name(_tidy(wanted), self.entries.keys() - {name})
        self.entries = {wanted if key == name else key: entry for key, entry in self.entries.items()}
        return wanted

    def remove(self, name: str) -> None:
        self.entries = {key: entry for key, entry in self.entries.items() if key != name}
        if not self.entries:
            self.restore()

    def keep(self, key: str, value: Any, size: int) -> None:
        """Hold on to an upload or a result across reloads. `size` is its bytes, which count towards the limits."""
        with _accounts:
            self._make_room(size - self._kept.get(key, (None, 0))[1])
            self._kept[key] = (value, size)

    def kept(self, key: str, default: Any = None) -> Any:
        return self._kept.get(key, (default, 0))[0]

    @property
    def size(self) -> int:
        files = sum(len(entry.loaded.data) for entry in self.entries.values() if entry.own and entry.loaded)
        return files + sum(size for _, size in self._kept.values())

    def _make_room(self, growth: int) -> None:
        if self.size + growth > limits.VISITOR_BYTES:
            raise ExplorerError(
                f"Your files would come to over {limits.VISITOR_BYTES // limits.MB} MB. Remove one first."
            )
        if growth > 0 and sum(shelf.size for shelf in _shelves) + growth > limits.ALL_VISITORS_BYTES:
            raise ExplorerError("The server has no room for more uploads. Remove one of yours, or try again later.")


def _tidy(name: str) -> str:
    return " ".join(label(word, MOST_NAME_CHARS) for word in name.split())[:MOST_NAME_CHARS] or "tokenizer"
