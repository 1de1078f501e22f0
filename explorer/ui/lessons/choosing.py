"""Which lesson is open."""

import streamlit as st

from explorer.analysis.lessons.lesson import Lesson
from explorer.ui.controls import Setting, first_of, menu, remembered
from explorer.ui.session import tab_state

_OPEN = "lesson-open"
_MENU_AS_TITLE = """<style>
[class*="st-key-lesson-open"] { min-width: min(100%, 22rem) !important; }
[class*="st-key-lesson-open"] input { font-size: 1.25rem; font-weight: 600; }
</style>"""


def choose_lesson(lessons: dict[str, Lesson]) -> Lesson:
    """The menu. The address names the lesson, so it can be copied as a link."""
    slug = st.query_params.get("lesson") or first_of(_OPEN, lessons).value
    if slug not in lessons:
        tab_state().tell("warning", f"There is no lesson {slug[:60]!r} here, so this is the first one.")
        _open(next(iter(lessons)))
        st.rerun()
    _open(slug)
    st.html(_MENU_AS_TITLE)
    titles = {slug: f"{place}. {lesson.title}" for place, (slug, lesson) in enumerate(lessons.items(), 1)}
    return lessons[menu("Lesson", titles, Setting(_OPEN, slug, _open), label_visibility="collapsed")]


def previous_and_next(slugs: list[str], slug: str) -> None:
    place = slugs.index(slug)
    with st.container(horizontal=True, gap="xsmall", width="content"):
        for name, target in (("Previous", place - 1), ("Next lesson", place + 1)):
            beyond = not 0 <= target < len(slugs)
            st.button(name, on_click=_open, args=[slug if beyond else slugs[target]], disabled=beyond)


def _open(slug: str) -> None:
    remembered(_OPEN, "").change(slug)
    if st.query_params.get("lesson") != slug:  # each change is an entry in the browser's history
        st.query_params["lesson"] = slug
