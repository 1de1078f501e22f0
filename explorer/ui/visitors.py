"""Every visitor's desks, and the room that their uploads share on the server."""

import threading
import time
from weakref import WeakValueDictionary

from cachetools import TTLCache
from streamlit import runtime

from explorer import limits
from explorer.errors import ExplorerError
from explorer.ui.desks import Desk
from explorer.ui.shelf import Shelf

_lock = threading.Lock()
# By visitor, the latest last. An open tab's desk also lives in its session, however many there are.
_recent: TTLCache[str, list[Desk]] = TTLCache(limits.VISITORS, limits.VISITOR_IDLE_SECONDS)
_by_secret: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def new_desk(visitor: str) -> Desk:
    return Desk(Shelf(visitor, _make_room))


def touch(desk: Desk) -> None:
    """Make this the desk that the visitor's next tab starts from, and put off its expiry."""
    desk.last_seen = time.monotonic()
    with _lock:
        others = [each for each in _recent.get(desk.shelf.visitor, []) if each is not desk]
        _recent[desk.shelf.visitor] = [*others, desk][-limits.VISITOR_TABS :]
        _by_secret[desk.secret] = desk


def latest_desk(visitor: str) -> Desk | None:
    with _lock:
        return _recent[visitor][-1] if visitor in _recent else None


def desk_with_secret(secret: object) -> Desk | None:
    with _lock:
        return _by_secret.get(secret) if isinstance(secret, str) else None


def forget_idle_visitors() -> None:
    with _lock:
        expired = _recent.expire()
    for _, desks in expired:
        for desk in desks:
            if not is_open(desk):
                desk.jobs.forget_all()


def is_open(desk: Desk) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(desk.session_id)


def _is_present(desk: Desk) -> bool:
    return is_open(desk) and time.monotonic() - desk.last_seen < limits.VISITOR_AWAY_SECONDS


def _make_room(asker: Shelf, growth: int) -> None:
    """Take what is needed from those who have been away longest, and from nobody if that would not be enough."""
    tabs: dict[Shelf, list[Desk]] = {asker: []}
    with _lock:
        for desk in _by_secret.values():
            tabs.setdefault(desk.shelf, []).append(desk)
    excess = sum(shelf.size for shelf in tabs) + growth - limits.ALL_VISITORS_BYTES
    if excess <= 0:
        return
    absent = [shelf for shelf, desks in tabs.items() if shelf is not asker and not any(map(_is_present, desks))]
    if sum(shelf.size for shelf in absent) < excess:
        raise ExplorerError("The server is full with the files of people who are using it now. Try again later.")
    for shelf in sorted(absent, key=lambda shelf: max(desk.last_seen for desk in tabs[shelf])):
        if excess > 0 and shelf.size:
            excess -= shelf.size
            _reclaim(shelf, tabs[shelf])


def _reclaim(shelf: Shelf, desks: list[Desk]) -> None:
    names = list(dict.fromkeys([*(name for name, entry in shelf.entries.items() if entry.own), *shelf.uploads]))
    shelf.clear()
    for desk in desks:
        desk.jobs.forget_all()
        desk.callbacks.forget_all()
        if names:
            desk.tell_of_loss("While you were away, the server needed room and let go of your files", names)
