"""What one browser tab is working on. Its text and selection survive page switches and reloads."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from cachetools import TTLCache

from explorer import limits
from explorer.tokenizer.bundled import DEFAULT_TOKENIZER, catalog
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.shelf import Shelf

VISITOR_COOKIE = "tokenizer_explorer_visitor"


def new_secret() -> str:
    return secrets.token_urlsafe(24)


@dataclass(eq=False)
class Desk:
    shelf: Shelf
    visitor: str
    selected: str = ""
    text: str = ""
    revision: str = ""  # changes when the app, not the user's typing, replaces the text
    examples: dict[str, str] = field(default_factory=dict)  # what is typed in the lessons' own boxes
    compared: list[str] = field(default_factory=list)
    presenting: bool = False
    # Left by one page for the next, which pops it: {"merges": position in the text} or {"vocabulary": id or ids}.
    focus: dict[str, Any] = field(default_factory=dict)
    secret: str = field(default_factory=new_secret)  # lets this tab alone use the typing route

    @property
    def tokenizer(self) -> Tokenizer:
        return self.shelf.get(self.selected)

    @property
    def look(self) -> str:
        """The class that a component's root takes beside `tx`."""
        return "presenting" if self.presenting else ""

    @property
    def sample(self) -> str:
        entry = self.shelf.entries.get(self.selected)
        return catalog()[(entry and entry.bundled_name) or DEFAULT_TOKENIZER].sample

    def set_text(self, text: str) -> None:
        self.text, self.revision = text, new_secret()

    def select(self, name: str) -> None:
        """Choose a tokenizer. A sample text gives way to the new one's sample; the user's own text stays."""
        self.selected = name
        if self.text != self.sample and any(self.text == entry.sample for entry in catalog().values()):
            self.set_text(self.sample)

    def touch(self) -> None:
        """Make this the desk that a reload starts from, and put off its expiry."""
        with _lock:
            _latest[self.visitor] = self


_lock = threading.Lock()
_latest: TTLCache[str, Desk] = TTLCache(limits.VISITORS, limits.VISITOR_IDLE_SECONDS)
_by_secret: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def desk() -> Desk:
    """The current tab's desk."""
    if "desk" not in st.session_state:
        st.session_state.desk = _open_desk(st.context.cookies.get(VISITOR_COOKIE) or new_secret())
    current: Desk = st.session_state.desk
    if current.selected not in current.shelf.entries:  # another tab may have removed it
        current.select(current.shelf.names[0])
    current.touch()
    return current


def _open_desk(visitor: str) -> Desk:
    with _lock:
        earlier = _latest.get(visitor)
    if earlier:
        opened = replace(
            earlier, examples=dict(earlier.examples), compared=list(earlier.compared), focus={}, secret=new_secret()
        )
    else:
        opened = Desk(Shelf(), visitor)
        opened.selected = opened.shelf.names[0]
        opened.text = opened.sample
    with _lock:
        _by_secret[opened.secret] = opened
    return opened


def desk_with_secret(secret: str) -> Desk | None:
    with _lock:
        return _by_secret.get(secret)


def forget_idle_visitors() -> None:
    with _lock:
        _latest.expire()
