"""Widgets' callbacks. Streamlit would hold each until the session ends, and with it any upload that it names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count

Callback = Callable[[], object]


class Callbacks:
    def __init__(self) -> None:
        self._clock = count()
        self._last_page_started = 0
        self._by_key: dict[str, tuple[int, Callback]] = {}  # each after the time at which it was drawn

    def keep(self, key: str, callback: Callback) -> Callable[[], None]:
        """Returns a stand-in, to give to the widget."""
        self._by_key[key] = next(self._clock), callback
        return partial(self._call, key)

    def _call(self, key: str) -> None:
        if kept := self._by_key.get(key):
            kept[1]()

    @contextmanager
    def whole_page(self) -> Iterator[None]:
        """If the page is drawn to its end, the widgets that neither it nor the one before it has are forgotten.

        After a quick click, a field's last words arrive only when the page that it was on has been replaced.
        """
        started = next(self._clock)
        yield
        for key, (drawn, _) in self._by_key.copy().items():
            if drawn < self._last_page_started:
                self._by_key.pop(key, None)
        self._last_page_started = started

    def forget_all(self) -> None:
        self._by_key.clear()
