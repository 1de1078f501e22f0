"""The tab of the session that is running."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from explorer.ui import visitors
from explorer.ui.tab_state import TabState, new_secret
from explorer.workers.callers import Caller, on_behalf_of

VISITOR_COOKIE = "tokenizer_explorer_visitor"
PRESENTING = "presenting"


def visitor_name() -> str:
    return st.context.cookies.get(VISITOR_COOKIE) or new_secret()


def has_tab_state() -> bool:
    return "tab_state" in st.session_state


def attach(chosen: TabState) -> None:
    context = get_script_run_ctx()
    st.session_state.tab_state, chosen.session_id = chosen, context.session_id if context else ""


def tab_state() -> TabState:
    if not has_tab_state():  # a page that is run with no browser
        attach(visitors.new_tab(visitor_name()))
    current: TabState = st.session_state.tab_state
    visitors.touch(current)
    return current


def look(enlarge: bool = True) -> str:
    """The classes that a component's root takes beside `tx`."""
    wanted = {"presenting": enlarge and tab_state().choices.get(PRESENTING), "dark": st.context.theme.type == "dark"}
    return " ".join(name for name, is_wanted in wanted.items() if is_wanted)


@contextmanager
def for_visitor() -> Iterator[None]:
    """Work in here counts towards the visitor's share of the workers. A fragment runs alone, and needs its own."""
    with on_behalf_of(Caller(tab_state().store.visitor)):
        yield
