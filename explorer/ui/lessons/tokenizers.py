"""Which tokenizers a lesson shows."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer.analysis.lessons.lesson import Lesson
from explorer.errors import ExplorerError
from explorer.tokenizer.sources import hub_address
from explorer.tokenizer.sources.bundled import catalog
from explorer.tokenizer.sources.gallery import gallery
from explorer.ui.controls import buttons, first_of, remembered
from explorer.ui.hub_loading import download, in_store, is_downloading
from explorer.ui.messages import say
from explorer.ui.session import tab_state

_OWN, _SIDEBAR = "lesson's own", "sidebar's own"  # neither could be a Hub name
_FIRST = "lesson-tokenizer"


def choose_first_tokenizer(lesson: Lesson) -> str:
    """Whose takes the lesson's first place: its own, the Hub's that it offers, or the sidebar's. It holds for all."""
    known = {each.source: title for title, each in gallery().items()}
    offered = {lesson.offer: known.get(lesson.offer, "Hub’s")} if lesson.offer else {}
    titles = {_OWN: "Lesson’s tokenizer", **offered, _SIDEBAR: "Sidebar’s"}
    return buttons("Whose tokenizer to show", titles, first_of(_FIRST, titles))


def names_in_store(lesson: Lesson, first: str) -> list[str]:
    """The lesson's tokenizers, under the names that this visitor has for them. Empty while one is on its way."""
    names = [_needed(name) for name in lesson.tokenizers]
    if first == _SIDEBAR:
        names[0] = tab_state().selected
    elif first != _OWN:
        names[0] = _from_hub(first, otherwise=partial(remembered(_FIRST, _OWN).change, _OWN)) or names[0]
    return [name for name in names if name] if all(names) else []


def _needed(name: str) -> str | None:
    current = tab_state()
    if name in catalog() and not current.store.linked(name):
        current.store.restore()
        st.rerun()  # the sidebar is drawn already, and lacks the newcomer
    if known := current.store.linked(name) or (name if name in current.store.entries else None):
        return known
    if not hub_address.is_full_name(name):
        raise ExplorerError(
            f"This lesson needs the tokenizer {name[:60]!r}, which is not loaded.",
            f"Upload it in the sidebar, or start the app with its file. The bundled ones are {', '.join(catalog())}.",
        )
    failed: set[str] = st.session_state.setdefault("failed-downloads", set())
    if name in failed and not in_store(current.store, name):
        st.button("Try the download again", key=f"again-{name}", on_click=failed.discard, args=[name])
        raise ExplorerError(f"This lesson needs {name} from the Hub, which was not downloaded.")
    return _from_hub(name, otherwise=partial(failed.add, name))


def _from_hub(hub_name: str, otherwise: Callable[[], object]) -> str | None:
    current = tab_state()
    if known := in_store(current.store, hub_name):
        return known
    if not is_downloading(current, hub_name):
        download(current, hub_name, otherwise=otherwise)
        st.rerun()  # which waits a moment for it
    say("info", f"{hub_name} is on its way from the Hub, and is not in this example yet.")
    return None
