"""Train for a visitor, show the run, and offer the tokenizer that it makes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from explorer.analysis.train.result import Training, train_on_text
from explorer.tokenizer.recipe import Recipe
from explorer.ui.components import component
from explorer.ui.controls import in_a_row
from explorer.ui.jobs import Job
from explorer.ui.memo import memo
from explorer.ui.navigation import go_to
from explorer.ui.progress import kept_job
from explorer.ui.saving import pressed, save_button
from explorer.ui.session import look, tab_state
from explorer.views.tables import csv_bytes
from explorer.views.training import SHEETS, training_data

# Runs this small take a fraction of a second, and a class shares them.
_QUICK_CHARS = 200_000
_QUICK_VOCABULARY = 5_000


class TrainingRun(NamedTuple):
    """While it is under way, the one before it stays on show, dimmed, so that nothing on the page moves."""

    shown: Training | None
    is_finished: bool
    result: Callable[[], Training]  # waits for it


def run_of(corpus: str, recipe: Recipe, topic: str = "training") -> TrainingRun | None:
    """None, after a message, if a long run has failed or was cancelled."""
    if len(corpus) <= _QUICK_CHARS and min(recipe.vocab_size, len(corpus)) <= _QUICK_VOCABULARY:
        tab_state().jobs.forget(topic)
        return _finished(_quick_run(corpus, recipe), topic)
    store = tab_state().store

    def work(job: Job[Any]) -> Training:
        training = train_on_text(corpus, recipe, progress=job.report)
        store.charge(job, len(training.tokenizer.data) + training.counts.top.nbytes)
        return training

    job = kept_job(topic, Job("Training", work, can_wait=True, request=(hash(corpus), recipe)))
    if topic in tab_state().jobs.open:
        return TrainingRun(st.session_state.get(f"last-{topic}"), False, job.result)
    return _finished(job.value, topic) if job.succeeded else None


def _finished(training: Training, topic: str) -> TrainingRun:
    st.session_state[f"last-{topic}"] = training
    return TrainingRun(training, True, lambda: training)


@memo(40)
def _quick_run(corpus: str, recipe: Recipe) -> Training:
    return train_on_text(corpus, recipe)


def show_training(training: Training, sample: str, *, is_current: bool, brief: bool = False) -> None:
    """`brief` leaves out the curve, and starts before the first merge so that a class can guess it."""
    data = training_data(training if sample == training.sample else training.with_sample(sample))
    looks = [look(), "brief" if brief else "", "" if is_current else "outdated"]
    data |= {"look": " ".join(looks), "firstStep": 0 if brief else 1}
    component("training-app.js", *SHEETS)(data=data, key="training")


def offer_result(run: TrainingRun) -> None:
    """The buttons work while the run is under way, and then wait for it."""
    with in_a_row(gap="xsmall"):
        if pressed("Use this tokenizer", "use-trained", help="Adds it to the sidebar’s list, and opens it on Segment."):
            _use(run)
        save_button("Download tokenizer.json", "tokenizer.json", lambda: run.result().tokenizer.data)
        save_button("Merges as CSV", "merges.csv", lambda: csv_bytes(run.result().merges))


def _use(run: TrainingRun) -> None:
    current = tab_state()
    adding = Job("Adding the trained tokenizer", lambda _: current.store.add(run.result().tokenizer), current.select)
    current.jobs.start(adding, topic="use-trained")
    go_to("segment")
