"""Files that wait for the visitor to say what they leave out: the regex, or the casing."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st

from explorer import limits
from explorer.tokenizer import patterns
from explorer.tokenizer.files import Answers, ModelFiles, UnansweredError
from explorer.tokenizer.loading import from_files
from explorer.ui.controls import Setting, button, in_a_row, menu
from explorer.ui.jobs import Job
from explorer.ui.messages import say
from explorer.ui.session import tab_state
from explorer.ui.tab_state import TabState


@dataclass(frozen=True, eq=False)
class _Waiting:
    files: ModelFiles
    name: str
    question: str
    cause: str
    key: str = field(default_factory=lambda: uuid4().hex)


@dataclass
class _Questions:
    waiting: tuple[_Waiting, ...] = ()


def load_or_ask(current: TabState, files: ModelFiles, name: str, link_name: str | None = None) -> str | None:
    """Its name in the visitor's store; or None, if the page is to ask about it. Call it in a job."""
    try:
        return current.store.add(from_files(files, name), link_name)
    except UnansweredError as error:
        waiting, questions = _Waiting(files, name, error.question, error.cause), current.part(_Questions)
        current.store.charge(waiting, files.size)
        others = [each for each in questions.waiting if each.files != files]
        questions.waiting = (*others, waiting)[-limits.VISITOR_TOKENIZERS :]
        return None


def show_questions() -> None:
    current = tab_state()
    for waiting in current.part(_Questions).waiting:
        answer = partial(_answer, current, waiting)
        with st.container(border=True, gap="xsmall"):
            say("info", f"{waiting.name}: {waiting.cause}")
            with in_a_row():
                if waiting.question == "regex":
                    _ask_for_regex(waiting, answer)
                else:
                    button("Lowercase the text", f"lower-{waiting.key}", partial(answer, Answers(lowercase=True)))
                    button("Keep its case", f"cased-{waiting.key}", partial(answer, Answers(lowercase=False)))
                button("Dismiss", f"drop-{waiting.key}", partial(_forget, current, waiting))


def _ask_for_regex(waiting: _Waiting, answer: Callable[[Answers], None]) -> None:
    chosen = Setting(f"regex-{waiting.key}", "", lambda regex: answer(Answers(regex=regex)))
    hint = "Choose the regex that it was trained with, or paste it"
    menu(
        "Regex",
        patterns.BY_NAME.keys(),
        chosen,
        placeholder=hint,
        accept_new_options=True,
        label_visibility="collapsed",
    )


def _answer(current: TabState, waiting: _Waiting, answers: Answers) -> None:
    """The question stays if the answer is refused, so that the files need not be brought again."""

    def work(_: Job[Any]) -> str:
        return current.store.add(from_files(waiting.files, waiting.name, answers=answers))

    def loaded(name: str) -> None:
        _forget(current, waiting)
        current.select(name)

    current.jobs.start(Job(f"Loading {waiting.name}", work, loaded))


def _forget(current: TabState, waiting: _Waiting) -> None:
    questions = current.part(_Questions)
    questions.waiting = tuple(each for each in questions.waiting if each is not waiting)
