"""Every visitor's tabs, and the room that their uploads share on the server."""

import threading
import time
from weakref import WeakValueDictionary

from cachetools import TTLCache
from streamlit import runtime

from explorer import limits
from explorer.errors import ExplorerError
from explorer.ui.tab_state import TabState
from explorer.ui.visitor_store import VisitorStore

_lock = threading.Lock()
# By visitor, the latest last. An open tab's state also lives in its session, however many there are.
_recent: TTLCache[str, list[TabState]] = TTLCache(limits.VISITORS, limits.VISITOR_IDLE_SECONDS)
_by_secret: WeakValueDictionary[str, TabState] = WeakValueDictionary()


def new_tab(visitor: str) -> TabState:
    return TabState(VisitorStore(visitor, _make_room))


def touch(tab: TabState) -> None:
    """Make this the tab state that the visitor's next tab starts from, and put off its expiry."""
    tab.last_seen = time.monotonic()
    with _lock:
        others = [each for each in _recent.get(tab.store.visitor, []) if each is not tab]
        _recent[tab.store.visitor] = [*others, tab][-limits.VISITOR_TABS :]
        _by_secret[tab.secret] = tab


def latest_tab(visitor: str) -> TabState | None:
    with _lock:
        return _recent[visitor][-1] if visitor in _recent else None


def tab_with_secret(secret: object) -> TabState | None:
    with _lock:
        return _by_secret.get(secret) if isinstance(secret, str) else None


def forget_idle_visitors() -> None:
    with _lock:
        expired = _recent.expire()
    for _, tabs in expired:
        for tab in tabs:
            if not is_open(tab):
                tab.jobs.forget_all()


def is_open(tab: TabState) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(tab.session_id)


def _is_present(tab: TabState) -> bool:
    return is_open(tab) and time.monotonic() - tab.last_seen < limits.VISITOR_AWAY_SECONDS


def _make_room(asker: VisitorStore, growth: int) -> None:
    """Take what is needed from those who have been away longest, and from nobody if that would not be enough."""
    tabs_of: dict[VisitorStore, list[TabState]] = {asker: []}
    with _lock:
        for tab in _by_secret.values():
            tabs_of.setdefault(tab.store, []).append(tab)
    excess = sum(store.size for store in tabs_of) + growth - limits.ALL_VISITORS_BYTES
    if excess <= 0:
        return
    absent = [store for store, tabs in tabs_of.items() if store is not asker and not any(map(_is_present, tabs))]
    if sum(store.size for store in absent) < excess:
        raise ExplorerError("The server is full with the files of people who are using it now.", "Try again later.")
    for store in sorted(absent, key=lambda store: max(tab.last_seen for tab in tabs_of[store])):
        if excess > 0 and store.size:
            excess -= store.size
            _reclaim(store, tabs_of[store])


def _reclaim(store: VisitorStore, tabs: list[TabState]) -> None:
    names = list(dict.fromkeys([*(name for name, entry in store.entries.items() if entry.own), *store.uploads]))
    store.clear()
    for tab in tabs:
        tab.jobs.forget_all()
        tab.callbacks.forget_all()
        if names:
            tab.tell_of_loss("While you were away, the server needed room and let go of your files", names)
