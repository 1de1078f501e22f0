"""A lesson's live example, and the figures that follow what is typed in it."""

from typing import NamedTuple

import streamlit as st

from explorer.analysis.corpus.languages import passage
from explorer.analysis.lessons.figures import Value, sentence_in, work_out
from explorer.analysis.lessons.lesson import Lesson
from explorer.analysis.lessons.prose import Figure
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.training import Recipe
from explorer.ui.components import Form, live_text
from explorer.ui.memo import memo
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk
from explorer.ui.stepper import show_stepper
from explorer.ui.train.running import show_training, trained

# Large enough that a few typed lines run out of pairs first.
_RECIPE = Recipe(vocab_size=1000, alphabet="characters", pre_tokenizer="words")


class Shown(NamedTuple):
    tokenizers: tuple[Tokenizer, ...]
    text: str
    edited: bool
    language: str | None = None


def show_tokens(lesson: Lesson, names: list[str]) -> Shown:
    tokenizers = tuple(map(desk().shelf.get, names))
    with st.container(gap="xsmall"):
        language = _choose_language(lesson) if lesson.language else None
        stepped = _choose_stepped(lesson, tokenizers) if lesson.view == "steps" else None
    example = sentence_in(language) if language else lesson.example
    text = _example_box(example, names, "input-only" if stepped else "compact")
    if stepped:
        with errors_shown():
            show_stepper(stepped, text, "lesson-stepper", takes_page_keys=True)
    return Shown(tokenizers, text, text != example, language)


def _example_box(example: str, names: list[str] | None, form: Form) -> str:
    # A container with a new key makes a new box, which starts from the example again.
    with st.container(key=f"example-{st.session_state.get('examples_restored', 0)}"):
        return live_text(names, form=form, rerun=True, example=example)


def offer_to_restore(shown: Shown) -> None:
    def restore() -> None:
        current = desk()
        current.examples = {box: text for box, text in current.examples.items() if text != shown.text}
        st.session_state.examples_restored = st.session_state.get("examples_restored", 0) + 1

    if shown.edited:
        st.button("Restore the example", on_click=restore, type="tertiary", icon=":material/undo:")


def _choose_stepped(lesson: Lesson, tokenizers: tuple[Tokenizer, ...]) -> Tokenizer | None:
    models = [tokenizer.outline.model for tokenizer in tokenizers]
    choices: dict[str, Tokenizer | None] = {"Tokens": None}
    for place, (tokenizer, model) in enumerate(zip(tokenizers, models, strict=True), 1):
        choices[f"Step through {model}" + f" ({place})" * (models.count(model) > 1)] = tokenizer
    chosen = st.pills(
        "View", choices, default="Tokens", required=True, key=f"steps-{lesson.slug}", label_visibility="collapsed"
    )
    return choices.get(chosen)


def _choose_language(lesson: Lesson) -> str:
    names = sorted(passage())
    with st.container(horizontal=True, vertical_alignment="center"):
        start = names.index(str(lesson.language))
        key = f"language-{lesson.slug}"
        language = st.selectbox("Language", names, start, key=key, label_visibility="collapsed", width=220)
        st.caption(f"“{sentence_in('English')}” (model-translated)")
    return language


def show_learning(lesson: Lesson) -> Shown:
    corpus = _example_box(lesson.example, None, "input-only")
    with st.container(), errors_shown():
        training = trained(corpus, _RECIPE)
        show_training(training, corpus, brief=True)
        return Shown((training.tokenizer,), corpus, corpus != lesson.example)
    return Shown((), corpus, corpus != lesson.example)


def figures_of(lesson: Lesson, shown: Shown) -> dict[Figure, Value]:
    """Empty, after a message, if a tokenizer cannot handle the text."""
    with errors_shown():
        return _worked_out(tuple(lesson.figures), shown) if shown.tokenizers else {}
    return {}


@memo(64)
def _worked_out(figures: tuple[Figure, ...], shown: Shown) -> dict[Figure, Value]:
    return work_out(figures, shown.tokenizers, shown.text, shown.language)
