"""The product's own views, placed on a page."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Annotated, Any

import msgspec
import streamlit as st
from markupsafe import Markup
from msgspec import Meta, Struct

from explorer.ui.session import look, tab_state
from explorer.views.embed import VIEW_SHEETS, script, styles


@cache
def component(module: str, *sheets: str) -> Any:
    """The Streamlit component for a script in `views/web`, registered once."""
    name = "-".join([module, *sheets]).replace(".", "_")
    return st.components.v2.component(name, js=script(module), css=styles(*sheets))


class Click(Struct, rename="camel"):
    """What a button in a view asks of the page, such as to open a token."""

    action: str
    value: Annotated[int, Meta(ge=0, lt=2**63 - 1)]
    piece: str | None = None
    with_shift: bool = False


def _click(sent: object) -> Click | None:
    with suppress(msgspec.ValidationError):
        return msgspec.convert(sent, Click, strict=False)
    return None


def show_view(
    body: Markup, key: str, enlarge: bool = True, on_click: Callable[[Click], None] | None = None
) -> Click | None:
    """Returns what was clicked in it. `on_click` hears of that before the page is drawn."""

    def clicked() -> None:
        if on_click and (click := _click(st.session_state[key].action)):
            on_click(click)

    view, data = component("view-app.js", *VIEW_SHEETS), {"html": body, "look": look(enlarge)}
    return _click(view(data=data, key=key, on_action_change=tab_state().callbacks.keep(key, clicked)).action)
