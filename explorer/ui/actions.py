"""A view whose buttons ask the page for something, such as to open a token."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from explorer.ui.components import component
from explorer.ui.state import look


class Action(NamedTuple):
    name: str
    value: int
    piece: str | None


def _parsed(sent: object) -> Action | None:
    if not isinstance(sent, dict) or not str(sent.get("value")).isdecimal():
        return None
    return Action(str(sent.get("action")), int(str(sent["value"])[:18]), str(sent.get("piece")))


def show_actions(
    html: str, *sheets: str, key: str, before_rerun: Callable[[Action], None] | None = None
) -> Action | None:
    """Show a view, and return what was asked in it. `before_rerun` hears of that before the page is drawn."""

    def asked() -> None:
        if before_rerun and (action := _parsed(st.session_state[key].action)):
            before_rerun(action)

    view = component("actions-app.js", *sheets)
    return _parsed(view(data={"html": html, "look": look()}, key=key, on_action_change=asked).action)
