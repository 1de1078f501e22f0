"""A view whose buttons ask the page for something, such as to open a token."""

from collections.abc import Callable
from typing import NamedTuple

import streamlit as st
from markupsafe import Markup

from explorer.ui.components import component
from explorer.ui.session import look


class Click(NamedTuple):
    name: str
    value: int
    piece: str | None
    with_shift: bool


def _parsed(sent: object) -> Click | None:
    if not isinstance(sent, dict) or not str(sent.get("value")).isdecimal():
        return None
    return Click(
        str(sent.get("action")), int(str(sent["value"])[:18]), str(sent.get("piece")), bool(sent.get("withShift"))
    )


def show_clickable(
    body: Markup, *sheets: str, key: str, before_rerun: Callable[[Click], None] | None = None
) -> Click | None:
    """Show a view, and return what was asked in it. `before_rerun` hears of that before the page is drawn."""

    def asked() -> None:
        if before_rerun and (click := _parsed(st.session_state[key].action)):
            before_rerun(click)

    view = component("actions-app.js", *sheets)
    return _parsed(view(data={"html": body, "look": look()}, key=key, on_action_change=asked).action)
