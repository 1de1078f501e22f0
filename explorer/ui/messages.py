"""Messages that hold users' text. Streamlit's own alerts would render it as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from explorer.errors import ExplorerError, InternalError
from explorer.ui.controls import in_a_row
from explorer.ui.session import tab_state
from explorer.ui.tab_state import Tone
from explorer.views.markup import html


def say(tone: Tone, message: str) -> None:
    role = "alert" if tone == "error" else "status"
    st.html(html(t'<div class="message {tone}" role="{role}" data-testid="message">{message}</div>'))


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show one of our errors in place, and go on with the rest of the page."""
    try:
        yield
    except (ExplorerError, InternalError) as error:
        say("error", str(error))


@contextmanager
def said_with_buttons(tone: Tone, message: str) -> Iterator[None]:
    with in_a_row(gap="xsmall"):
        say(tone, message)
        yield


def show_notices() -> None:
    current = tab_state()
    for notice in current.notices:
        with said_with_buttons(*notice):
            st.button("Dismiss", key=f"dismiss-{hash(notice)}", on_click=current.dismiss, args=[notice])
