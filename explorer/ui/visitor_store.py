"""The tokenizers that one visitor can choose from, and the other things that they uploaded."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from explorer import limits
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import distinct_name
from explorer.tokenizer.sources.bundled import bundled_files, catalog
from explorer.ui.uploaded_corpus import UploadedCorpus
from explorer.views.marks import label

MOST_NAME_CHARS = 60
_DIGEST_CHARS = 12

Purpose = Literal["corpus", "parallel", "training", "dataset"]

# Named on the command line, and offered to every visitor.
offered: list[Tokenizer] = []

# One lock for all stores, since they share the server's room.
_accounts = threading.RLock()


@cache
def bundled(name: str) -> Tokenizer:
    return Tokenizer.from_files(bundled_files(name), name)


class Reference(NamedTuple):
    """Names a tokenizer that may be renamed, removed, or in someone else's store."""

    name: str
    digest: str = ""  # empty where any tokenizer of that `link_name` will do
    link_name: str | None = None


@dataclass(frozen=True, eq=False)
class StoredTokenizer:
    loaded: Tokenizer | None  # None for a bundled one, which is loaded on first use
    link_name: str | None  # what brings it back in someone else's browser; None for an upload
    own: bool = False  # whether it counts towards the visitor's limits
    bundled_name: str | None = None

    @property
    def digest(self) -> str:
        return self.loaded.key[:_DIGEST_CHARS] if self.loaded else ""

    def answers_to(self, reference: Reference) -> bool:
        if reference.digest:
            return self.digest == reference.digest
        return self.link_name is not None and self.link_name == reference.link_name


class VisitorStore:
    """Belongs to one visitor, in memory only. All their tabs and jobs share it, so its tables are never edited."""

    def __init__(self, visitor: str, make_room_on_server: Callable[[VisitorStore, int], None]) -> None:
        self.visitor, self._make_room_on_server = visitor, make_room_on_server
        self.entries: dict[str, StoredTokenizer] = {}
        self._files: dict[Purpose, Sequence[UploadedCorpus]] = {}
        self._results: WeakKeyDictionary[object, int] = WeakKeyDictionary()
        self.restore()

    def restore(self) -> None:
        """Put back the offered and bundled tokenizers that were removed."""
        standard = {each.name: StoredTokenizer(each, each.name) for each in offered}
        standard |= {name: StoredTokenizer(None, name, bundled_name=name) for name in catalog() if name not in standard}
        with _accounts:
            for name, entry in standard.items():
                if not self.linked(name):
                    self.entries = self.entries | {distinct_name(name, self.entries): entry}

    @property
    def names(self) -> list[str]:
        """The visitor's own first."""
        entries = self.entries
        return sorted(entries, key=lambda name: not entries[name].own)

    def entry(self, name: str) -> StoredTokenizer:
        if entry := self.entries.get(name):
            return entry
        raise ExplorerError("That tokenizer is no longer loaded.", "Choose another in the sidebar.")

    def get(self, name: str) -> Tokenizer:
        entry = self.entry(name)
        return (entry.loaded or bundled(entry.bundled_name)).renamed(name)

    def reference(self, name: str) -> Reference:
        entry = self.entry(name)
        return Reference(name, entry.digest, entry.link_name)

    def find(self, reference: Reference) -> str | None:
        """The name under which this store has that tokenizer."""
        matches = [name for name, entry in self.entries.items() if entry.answers_to(reference)]
        return reference.name if reference.name in matches else next(iter(matches), None)

    def linked(self, link_name: str) -> str | None:
        return self.find(Reference(link_name, link_name=link_name))

    def name_of(self, wanted: StoredTokenizer) -> str | None:
        return next((name for name, entry in self.entries.items() if entry is wanted), None)

    def add(self, tokenizer: Tokenizer, link_name: str | None = None) -> str:
        """Returns the name that it got, which no other has."""
        with _accounts:
            for name, entry in self.entries.items():
                if entry.loaded == tokenizer and link_name in (None, entry.link_name):
                    return name
            if sum(entry.own for entry in self.entries.values()) >= limits.VISITOR_TOKENIZERS:
                what = f"With {_tidy(tokenizer.name)}, your list"
                raise limits.over_limit(what, limits.VISITOR_TOKENIZERS, "tokenizers", "Remove one first.")
            self._make_room(tokenizer.files.size)
            name = distinct_name(_tidy(tokenizer.name), self.entries)
            self.entries = self.entries | {name: StoredTokenizer(tokenizer, link_name, own=True)}
        return name

    def rename(self, name: str, wanted: str) -> str:
        with _accounts:
            wanted = distinct_name(_tidy(wanted), self.entries.keys() - {name})
            self.entries = {wanted if key == name else key: entry for key, entry in self.entries.items()}
        return wanted

    def remove(self, name: str) -> None:
        with _accounts:
            self.entries = {key: entry for key, entry in self.entries.items() if key != name}
            if not self.entries:
                self.restore()

    def files(self, purpose: Purpose) -> Sequence[UploadedCorpus]:
        return self._files.get(purpose, ())

    def set_files(self, purpose: Purpose, files: Sequence[UploadedCorpus]) -> None:
        with _accounts:
            self._make_room(_size_of(files) - _size_of(self.files(purpose)))
            self._files = self._files | {purpose: files}

    def add_file(self, purpose: Purpose, file: UploadedCorpus) -> None:
        with _accounts:
            if len(self.files(purpose)) >= limits.CORPUS_FILES:
                raise limits.over_limit("With this one, your list", limits.CORPUS_FILES, "files", "Remove one first.")
            self.set_files(purpose, [*self.files(purpose), file])

    def remove_file(self, purpose: Purpose, unwanted: UploadedCorpus) -> None:
        with _accounts:
            self.set_files(purpose, [each for each in self.files(purpose) if each is not unwanted])

    def charge(self, holder: object, size: int) -> None:
        """Count a large result towards the limits, for as long as its holder lives."""
        with _accounts:
            self._make_room(size)
            self._results[holder] = size

    @property
    def uploads(self) -> list[str]:
        """The names of all that the visitor would have to bring again."""
        tokenizers = [name for name, entry in self.entries.items() if entry.link_name is None]
        return tokenizers + [each.file.name for files in self._files.values() for each in files]

    @property
    def size(self) -> int:
        with _accounts:
            tokenizers = sum(entry.loaded.files.size for entry in self.entries.values() if entry.own and entry.loaded)
            return tokenizers + sum(map(_size_of, self._files.values())) + sum(self._results.values())

    def clear(self) -> None:
        """Let go of all that is the visitor's own."""
        with _accounts:
            for name in [name for name, entry in self.entries.items() if entry.own]:
                self.remove(name)
            self._files = {}
            self._results.clear()

    def _make_room(self, growth: int) -> None:
        if growth <= 0:
            return
        if self.size + growth > limits.VISITOR_BYTES:
            what = "With this, what you have added"
            raise limits.over_limit(what, limits.VISITOR_BYTES, "bytes", "Remove something first.")
        self._make_room_on_server(self, growth)


def _size_of(files: Sequence[UploadedCorpus]) -> int:
    return sum(each.file.size for each in files)


def _tidy(name: str) -> str:
    return " ".join(label(word, MOST_NAME_CHARS) for word in name.split())[:MOST_NAME_CHARS] or "tokenizer"
