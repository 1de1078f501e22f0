"""Which lesson is open, and which tokenizers it shows."""

import streamlit as st

from explorer.analysis.lessons.lesson import Lesson
from explorer.errors import ExplorerError
from explorer.tokenizer import hub
from explorer.tokenizer.bundled import catalog
from explorer.ui.hub_loading import add_from_hub
from explorer.ui.messages import say
from explorer.ui.state import desk

_OWN, _OFFERED, _SIDEBAR = "own", "offered", "sidebar"
_MENU_AS_TITLE = """<style>
.st-key-lesson_menu { min-width: min(100%, 22rem) !important; }
.st-key-lesson_menu input { font-size: 1.25rem; font-weight: 600; }
</style>"""


def choose_lesson(lessons: dict[str, Lesson]) -> Lesson:
    """The menu. The address names the lesson, so it can be copied as a link."""
    slugs = list(lessons)
    slug = st.query_params.get("lesson") or st.session_state.get("open_lesson", slugs[0])
    if slug not in lessons:
        st.session_state.lesson_note = f"There is no lesson {slug[:60]!r} here, so this is the first one."
        slug = slugs[0]
    _open(slug)
    st.session_state.lesson_menu = slug
    st.html(_MENU_AS_TITLE)
    st.selectbox(
        "Lesson",
        slugs,
        format_func=lambda slug: f"{slugs.index(slug) + 1}. {lessons[slug].title}",
        key="lesson_menu",
        on_change=lambda: _open(st.session_state.lesson_menu),
        label_visibility="collapsed",
    )
    return lessons[slug]


def previous_and_next(slugs: list[str], slug: str) -> None:
    place = slugs.index(slug)
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for name, target in (("Previous", place - 1), ("Next lesson", place + 1)):
            beyond = not 0 <= target < len(slugs)
            st.button(name, on_click=_open, args=[slug if beyond else slugs[target]], disabled=beyond)


def _open(slug: str) -> None:
    st.session_state.open_lesson = slug
    if st.query_params.get("lesson") != slug:  # each change is an entry in the browser's history
        st.query_params["lesson"] = slug


def choose_first_tokenizer(lesson: Lesson) -> str:
    """Whose tokenizer takes the lesson's first place: its own, the one it offers, or the sidebar's."""
    offered = {_OFFERED: hub.WELL_KNOWN.get(lesson.offer, "Hub’s")} if lesson.offer else {}
    labels = {_OWN: "Lesson’s tokenizer", **offered, _SIDEBAR: "Sidebar’s"}
    key = f"first-{lesson.slug}"
    if st.session_state.pop("offer_failed", False) or st.session_state.get(key) not in labels:
        st.session_state[key] = _OWN
    st.segmented_control(
        "Whose tokenizer to show",
        labels,
        format_func=labels.__getitem__,
        required=True,
        key=key,
        label_visibility="collapsed",
    )
    return str(st.session_state[key])


def names_on_shelf(lesson: Lesson, first: str) -> list[str]:
    """The lesson's tokenizers, under the names that this visitor has for them."""
    current = desk()
    before = current.shelf.names
    names = [_fetch(name) for name in lesson.tokenizers]
    if first == _SIDEBAR:
        names[0] = current.selected
    elif first == _OFFERED and lesson.offer:
        try:
            names[0] = add_from_hub(lesson.offer)
        except ExplorerError as error:
            st.session_state.offer_failed = True
            st.session_state.lesson_note = f"{error} The lesson goes on with {names[0]}."
            st.rerun()
    if current.shelf.names != before:
        st.rerun()  # the sidebar is drawn already, and lacks the newcomer
    return names


def _fetch(name: str) -> str:
    shelf = desk().shelf
    if name in catalog() and not shelf.linked(name):
        shelf.restore()
    if known := shelf.linked(name):
        return known
    if "/" in name and hub.is_hub_name(name):
        return add_from_hub(name)
    raise ExplorerError(
        f"This lesson needs the tokenizer {name[:60]!r}, which is not loaded. Upload it in the sidebar, or start the "
        f"app with its file. The bundled ones are {', '.join(catalog())}."
    )


def show_note() -> None:
    if note := st.session_state.pop("lesson_note", None):
        say("warning", note)
