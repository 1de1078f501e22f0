"""Train for a visitor, and show the run."""

import streamlit as st

from explorer.analysis.train import Training
from explorer.analysis.train.training import train_on_text
from explorer.tokenizer.training import Recipe
from explorer.ui.components import component, live_text
from explorer.ui.memo import memo
from explorer.ui.state import desk
from explorer.views.training import SHEETS, training_data

# Runs this small take a fraction of a second, and a class shares them.
_QUICK_CHARS = 200_000
_QUICK_VOCABULARY = 5_000


def trained(corpus: str, recipe: Recipe) -> Training:
    if len(corpus) <= _QUICK_CHARS and min(recipe.vocab_size, len(corpus)) <= _QUICK_VOCABULARY:
        return _quick_run(corpus, recipe)
    shelf = desk().shelf
    request, training = shelf.kept("training", (None, None))
    if request != (hash(corpus), recipe):
        bar = st.progress(0.0)
        try:
            training = train_on_text(corpus, recipe, progress=bar.progress)
        finally:
            bar.empty()
        size = len(training.tokenizer.data) + training.counts.top.nbytes
        shelf.keep("training", ((hash(corpus), recipe), training), size)
    result: Training = training
    return result


@memo(40)
def _quick_run(corpus: str, recipe: Recipe) -> Training:
    return train_on_text(corpus, recipe)


def show_training(training: Training, sample: str, brief: bool = False) -> None:
    """`brief` leaves out the curve, and starts before the first merge so that a class can guess it."""
    data = training_data(training if sample == training.sample else training.with_sample(sample))
    data |= {"look": desk().look + " brief" * brief, "firstStep": 0 if brief else 1}
    component("training.js", *SHEETS)(data=data, key="training")


def sample_box(training: Training) -> str:
    """The text to colour. It is the corpus's beginning, until the visitor types one, which then stays."""
    shelf = desk().shelf
    start, edited = shelf.kept("train-sample", ("", False))
    start = start if edited else training.sample
    sample = live_text(form="input-only", rerun=True, example=start)
    shelf.keep("train-sample", (start, sample != start), 0)
    return sample
