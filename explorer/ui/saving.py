"""Buttons that save a file. It is made after the click, from the page as the click left it.

Streamlit's own button saves what the last run gave it, which is out of date if a field was edited just before.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from explorer.ui.jobs import Job
from explorer.ui.session import tab_state
from explorer.ui.tab_state import SavedFile, new_secret

_MOST_WAITING = 4


def pressed(label: str, key: str, **more: Any) -> bool:
    """As `st.button`, but the press is not lost if its run is cut short."""
    presses = _presses()
    st.button(label, key=key, on_click=presses.add, args=[key], **more)
    was_pressed = key in presses
    presses.discard(key)
    return was_pressed


def forget_presses() -> None:
    """Call it when the page is drawn: a press that no button has taken by then was for one that is gone."""
    _presses().clear()


def _presses() -> set[str]:
    presses: set[str] = st.session_state.setdefault("presses", set())
    return presses


def save_button(label: str, file_name: str, make: Callable[[], bytes], **more: Any) -> None:
    if pressed(label, f"save-{label}-{file_name}", **more):
        save(file_name, lambda _: make())


def save(file_name: str, make: Callable[[Job[Any]], bytes], can_wait: bool = False) -> None:
    current = tab_state()

    def hand_over(data: bytes) -> None:
        waiting = [*current.saved.items(), (new_secret(), SavedFile(file_name, data))]
        current.saved = dict(waiting[-_MOST_WAITING:])

    current.jobs.start(Job(f"Making {file_name}", make, then=hand_over, can_wait=can_wait))
    st.rerun()  # the tab is told of files before the page is drawn, and never in a fragment's run
