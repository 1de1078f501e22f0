"""What one browser tab is working on. Its screen, links, downloads and report are all made from this."""

import secrets
import time
from collections.abc import Iterable
from copy import copy
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources.bundled import DEFAULT_TOKENIZER, catalog
from explorer.ui.callbacks import Callbacks
from explorer.ui.drafts import SHARED_BOX, Draft
from explorer.ui.jobs import Jobs
from explorer.ui.visitor_store import Reference, StoredTokenizer, VisitorStore
from explorer.wording import listed

Tone = Literal["error", "warning", "info", "success"]

_MOST_NOTICES = 30
_MOST_NAMED = 8


def new_secret() -> str:
    return secrets.token_urlsafe(24)


class Notice(NamedTuple):
    tone: Tone
    message: str


class SavedFile(NamedTuple):
    name: str
    data: bytes


class TabState:
    def __init__(self, store: VisitorStore) -> None:
        self.store, self.jobs, self.callbacks = store, Jobs(store.visitor), Callbacks()
        self.chosen = store.reference(store.names[0])
        self.compared: list[Reference] | None = None  # None until the visitor makes a choice
        self.drafts = {SHARED_BOX: Draft.of_example(self._sample)}
        self.choices: dict[str, Any] = {}  # what the pages' controls hold; see controls.py
        # Left by one page for the next, which pops it: {"merges": position in the text} or {"vocabulary": id or ids}.
        self.focus: dict[str, Any] = {}
        self.notices: list[Notice] = []
        self.saved: dict[str, SavedFile] = {}  # waiting for the browser to fetch them
        self.secret = new_secret()  # lets this tab alone use the app's routes
        self.session_id, self.last_seen = "", time.monotonic()
        self._parts: dict[type, Any] = {}

    def fork(self) -> TabState:
        """For a new tab, which starts where this one is and then goes its own way."""
        forked = TabState(self.store)
        forked.chosen, forked.compared, forked.choices = self.chosen, self.compared, dict(self.choices)
        forked.drafts = {box: replace(draft) for box, draft in self.drafts.items()}
        forked._parts = {kind: copy(part) for kind, part in self._parts.items()}
        return forked

    def part[T](self, kind: type[T]) -> T:
        """A page's own state, made on first use. A fork copies it shallowly, so replace its fields, not edit them."""
        if kind not in self._parts:
            self._parts[kind] = kind()
        part: T = self._parts[kind]
        return part

    @property
    def draft(self) -> Draft:
        """The text that all pages share."""
        return self.drafts[SHARED_BOX]

    def example_draft(self, box: str, example: str) -> Draft:
        """A box of its own, which holds `example` until the visitor types in it."""
        draft = self.drafts.setdefault(box, Draft.of_example(example))
        draft.show_example(example)
        return draft

    @property
    def selected(self) -> str:
        """The chosen tokenizer's name. While that is missing another stands in, which nobody could take for it."""
        entries, wanted = self.store.entries, self.chosen
        return self.store.find(wanted) or min(entries, key=lambda name: (name == wanted.name, entries[name].own))

    @property
    def tokenizer(self) -> Tokenizer:
        return self.store.get(self.selected)

    @property
    def _sample(self) -> str:
        return catalog()[self.store.entry(self.selected).bundled_name or DEFAULT_TOKENIZER].sample

    def choose(self, reference: Reference) -> None:
        """A sample text gives way to the new tokenizer's sample. The visitor's own text stays."""
        self.chosen = reference
        if any(self.draft.text == entry.sample for entry in catalog().values()):
            self.draft.example = self.draft.text
        self.draft.show_example(self._sample)

    def select(self, name: str) -> None:
        if name in self.store.entries:  # another tab may have removed it
            self.choose(self.store.reference(name))

    def compare(self, names: Iterable[str]) -> None:
        self.compared = [self.store.reference(name) for name in names if name in self.store.entries]

    def repoint(self, old: Reference, new: Reference | None) -> None:
        """Wherever the tab has `old`, have `new`, or nothing."""
        if self.compared and old in self.compared:
            kept = (new if each == old else each for each in self.compared)
            self.compared = [each for each in kept if each] or None
        if self.chosen == old:
            self.choose(new or self.store.reference(self.selected))

    def rename(self, entry: StoredTokenizer, wanted: str) -> None:
        if name := self.store.name_of(entry):
            meant = self._references_to(name)
            renamed = self.store.reference(self.store.rename(name, wanted))
            for reference in meant:
                self.repoint(reference, renamed)

    def remove(self, entry: StoredTokenizer) -> None:
        if name := self.store.name_of(entry):
            meant = self._references_to(name)
            self.store.remove(name)
            if self.chosen in meant:
                self.select(self.store.names[0])
            for reference in meant:
                self.repoint(reference, None)

    def _references_to(self, name: str) -> set[Reference]:
        return {each for each in [self.chosen, *(self.compared or [])] if self.store.find(each) == name}

    def tell(self, tone: Tone, message: str) -> None:
        """Shown on every page, until it is dismissed."""
        self.notices = list(dict.fromkeys([*self.notices, Notice(tone, message)]))[-_MOST_NOTICES:]

    def tell_of_loss(self, cause: str, names: list[str]) -> None:
        self.tell("warning", f"{cause}: {listed(names, _MOST_NAMED)}. Add them again to go on.")

    def dismiss(self, unwanted: Notice) -> None:
        self.notices = [each for each in self.notices if each != unwanted]
