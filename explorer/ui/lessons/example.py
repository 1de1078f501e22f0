"""A lesson's live example, and the figures that follow what is typed in it."""

from contextlib import suppress
from functools import partial
from hashlib import sha256
from inspect import getsource
from typing import NamedTuple

import streamlit as st

from explorer.algorithms import bpe, bpe_training, unigram, wordpiece
from explorer.analysis.corpus.languages import passage
from explorer.analysis.lessons.figures import Value, sentence_in, work_out
from explorer.analysis.lessons.lesson import Lesson
from explorer.analysis.lessons.prose import Figure
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.recipe import Recipe
from explorer.ui.chat.editor import chat_editor
from explorer.ui.controls import buttons, first_of, in_a_row, menu, remembered
from explorer.ui.memo import memo
from explorer.ui.messages import errors_shown
from explorer.ui.session import tab_state
from explorer.ui.stepper import show_stepper
from explorer.ui.text_box import example_text
from explorer.ui.train.running import run_of, show_training

# Large enough that a few typed lines run out of pairs first.
_RECIPE = Recipe(vocab_size=1000, alphabet="characters", pre_tokenizer="words")
_ALGORITHMS = {"training": bpe_training, "BPE": bpe, "WordPiece": wordpiece, "Unigram": unigram}


class Shown(NamedTuple):
    tokenizers: tuple[Tokenizer, ...]
    text: str | None  # None while it is too long
    example: str
    language: str | None = None
    is_chat: bool = False


def _box_for(example: str) -> str:
    return sha256(example.encode()).hexdigest()[:12]


def show_tokens(lesson: Lesson, names: list[str]) -> Shown:
    tokenizers = tuple(map(tab_state().store.get, names))
    if lesson.view == "chat":
        box = _box_for(lesson.example)
        tab_state().example_draft(box, lesson.example)
        return Shown(tokenizers, chat_editor(names[:2], box).text, lesson.example, is_chat=True)
    with st.container(gap="xsmall"):
        language = _choose_language(lesson) if lesson.language else None
        stepped = _choose_stepped(lesson, tokenizers) if lesson.view == "steps" else None
    example = sentence_in(language) if language else lesson.example
    text = example_text(_box_for(example), example, names, "input-only" if stepped else "compact").text
    if stepped and text is not None:
        with errors_shown():
            show_stepper(stepped, text, "lesson-stepper")
    return Shown(tokenizers, text, example, language)


def offer_to_restore(shown: Shown) -> None:
    if shown.text != shown.example:
        restore = partial(tab_state().drafts[_box_for(shown.example)].replace, shown.example)
        st.button("Restore the example", on_click=restore, type="tertiary", icon=":material/undo:")


def _choose_stepped(lesson: Lesson, tokenizers: tuple[Tokenizer, ...]) -> Tokenizer | None:
    models = [tokenizer.outline.model for tokenizer in tokenizers]
    choices: dict[str, Tokenizer | None] = {"Tokens": None}
    for place, (tokenizer, model) in enumerate(zip(tokenizers, models, strict=True), 1):
        choices[f"Step through {model} ({place})" if models.count(model) > 1 else f"Step through {model}"] = tokenizer
    return choices[buttons("View", list(choices), first_of(f"steps-{lesson.slug}", choices), st.pills)]


def _choose_language(lesson: Lesson) -> str:
    names = sorted(passage())
    with in_a_row():
        chosen = remembered(f"language-{lesson.slug}", str(lesson.language), names)
        menu("Language", names, chosen, label_visibility="collapsed", width=220)
        st.caption(f"“{sentence_in('English')}” (model-translated)")
    return chosen.value


def show_learning(lesson: Lesson) -> Shown:
    corpus = example_text(_box_for(lesson.example), lesson.example).text
    with st.container(), errors_shown():
        run = None if corpus is None else run_of(corpus, _RECIPE, "lesson-training")
        if corpus is not None and run and run.shown:
            show_training(run.shown, corpus, is_current=run.is_finished, brief=True)
            return Shown((run.shown.tokenizer,) if run.is_finished else (), corpus, lesson.example)
    return Shown((), corpus, lesson.example)


def offer_code(lesson: Lesson, shown: Shown) -> None:
    """The plain version of each algorithm that the lesson steps through."""
    models = [each.outline.model for each in shown.tokenizers if lesson.view == "steps"]
    modules = [module for name, module in _ALGORITHMS.items() if name in (*models, lesson.view)]
    if modules:
        with st.expander("Read the code"):
            for module in modules:
                st.code(f"# Run it with: python -m {module.__name__}\n{getsource(module)}", wrap_lines=True)


def figures_of(lesson: Lesson, shown: Shown) -> dict[Figure, Value]:
    """Empty, after a message, if a tokenizer cannot handle the text."""
    with suppress(ExplorerError) if shown.is_chat else errors_shown():  # the chat editor shows its own
        return _worked_out(tuple(lesson.figures), shown)
    return {}


@memo(64)
def _worked_out(figures: tuple[Figure, ...], shown: Shown) -> dict[Figure, Value]:
    if shown.text is None or not shown.tokenizers:
        return {}
    return work_out(figures, shown.tokenizers, shown.text, shown.language, shown.example, shown.is_chat)
