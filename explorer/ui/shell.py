"""What runs around every page."""

from functools import partial
from pathlib import Path

import streamlit as st

from explorer.ui.hub_loading import show_if_missing
from explorer.ui.links import follow_link
from explorer.ui.messages import errors_shown, show_notices
from explorer.ui.navigation import current_page
from explorer.ui.progress import show_progress
from explorer.ui.questions import show_questions
from explorer.ui.saving import forget_presses
from explorer.ui.session import for_visitor, tab_state
from explorer.ui.sidebar import sidebar
from explorer.ui.tab import recognise_tab, tell_tab
from explorer.views.embed import colour_variables

_HERE = Path(__file__).parent


def main() -> None:
    page = current_page()
    icon = str(_HERE / "icon.svg")
    st.set_page_config(page_title=f"{page.title} · Tokenizer Explorer", page_icon=icon, layout="wide")
    st.logo(str(_HERE / "logo.svg"), icon_image=icon, size="large")
    st.html(f"<style>{_colours()}{(_HERE / 'shell.css').read_text('utf-8')}</style>")
    if recognise_tab():
        with for_visitor(), tab_state().callbacks.whole_page():
            _draw(page)


def _colours() -> str:
    return colour_variables(".stApp", dark=st.context.theme.type == "dark") + colour_variables(".stApp")


def _draw(page: st.Page) -> None:
    current = tab_state()
    follow_link(is_comparison=page.url_path == "compare")
    current.jobs.finish(partial(current.tell, "error"))
    # These are always there, so that what comes and goes in them does not mount the page's own elements afresh.
    corner, notices = st.container(key="corner", gap="xsmall"), st.container(key="notices", gap="xsmall")
    with corner:
        tell_tab()
    with notices:
        show_notices()
        show_questions()
        show_if_missing(current.chosen, f"Meanwhile, the selected tokenizer is {current.selected}.")
    sidebar()
    with errors_shown():
        page.run()
    forget_presses()
    with corner:
        show_progress()
