"""Messages that hold users' text. Streamlit's own alerts would render it as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from explorer.errors import ExplorerError, InternalError

Tone = Literal["error", "warning", "info", "success"]


def say(tone: Tone, message: str) -> None:
    role = "alert" if tone == "error" else "status"
    st.html(f'<div class="message {tone}" role="{role}" data-testid="message">{escape(message)}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show one of our errors in place, and go on with the rest of the page."""
    try:
        yield
    except (ExplorerError, InternalError) as error:
        say("error", str(error))
