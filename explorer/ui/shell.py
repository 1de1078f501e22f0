"""What runs around every page."""

from pathlib import Path

import streamlit as st

from explorer.ui.links import follow_link
from explorer.ui.messages import errors_shown
from explorer.ui.navigation import current_page
from explorer.ui.sidebar import sidebar

_HERE = Path(__file__).parent


def main() -> None:
    page = current_page()
    icon = str(_HERE / "icon.svg")
    st.set_page_config(page_title=f"{page.title} · Tokenizer Explorer", page_icon=icon, layout="wide")
    st.logo(str(_HERE / "logo.svg"), icon_image=icon, size="large")
    st.html(_HERE / "shell.css")
    # Always one element, so that a message about a link does not move the page's own and mount them afresh.
    with st.container():
        follow_link()
    sidebar()
    with errors_shown():
        page.run()
