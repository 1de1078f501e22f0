"""The product's own views, placed on a page."""

from functools import cache
from typing import Any

import streamlit as st
from markupsafe import Markup

from explorer.ui.session import look
from explorer.views.assets import script, styles


@cache
def component(module: str, *sheets: str) -> Any:
    """The Streamlit component for a script in `views/web`, registered once."""
    name = "-".join([module, *sheets]).replace(".", "_")
    return st.components.v2.component(name, js=script(module), css=styles(*sheets))


def show_view(body: Markup, *sheets: str, key: str, enlarge: bool = True) -> None:
    """Tokens in it light up on hover."""
    component("static-app.js", *sheets)(data={"html": body, "look": look(enlarge)}, key=key)
