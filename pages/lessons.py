"""Lessons: a short explanation, a live example, and a question to try."""

import streamlit as st

from explorer.analysis.lessons.course import read_course
from explorer.ui.components import show_view
from explorer.ui.controls import in_a_row
from explorer.ui.lessons.choosing import choose_lesson, previous_and_next
from explorer.ui.lessons.example import figures_of, offer_code, offer_to_restore, show_learning, show_tokens
from explorer.ui.lessons.tokenizers import choose_first_tokenizer, names_in_store
from explorer.ui.messages import say
from explorer.views.lesson import intro_body, outro_body

course = read_course()

with st.container(gap="xsmall"):
    with in_a_row(gap="xsmall", key="lesson-bar"):
        lesson = choose_lesson(course.lessons)
        first = None if lesson.view == "training" else choose_first_tokenizer(lesson)
        previous_and_next(list(course.lessons), lesson.slug)

    # The intro may quote figures, so it is filled in after the example.
    intro = st.container(gap="xsmall")
    with intro:
        names = names_in_store(lesson, first) if first else []
        for problem in course.problems:
            say("error", problem)
    if names or not first:
        shown = show_tokens(lesson, names) if first else show_learning(lesson)
        with st.container(gap="xsmall"):
            values = figures_of(lesson, shown)
            show_view(outro_body(lesson, values), key="lesson-outro")
            offer_to_restore(shown)
            offer_code(lesson, shown)
        with intro:
            show_view(intro_body(lesson, values), key="lesson-intro")
