"""Train: watch BPE learn its merges from a corpus, and keep the tokenizer."""

import streamlit as st

from explorer.ui.messages import errors_shown
from explorer.ui.text_box import example_text
from explorer.ui.train.controls import choose_recipe, choose_source, corpus_from
from explorer.ui.train.running import offer_result, run_of, show_training

with st.container(gap="xsmall"):
    with st.container(horizontal=True):
        source = choose_source()
        recipe = choose_recipe()
    # Each part has a container, so that a message in one does not mount those below it afresh.
    with st.container(gap="xsmall"):
        corpus = corpus_from(source)
        run = None if corpus is None else run_of(corpus, recipe)

    if run:
        player, sample_box = st.container(), st.container()
        offer_result(run)
        if run.shown:
            with sample_box:
                sample = example_text("train-sample", run.shown.sample)
            with player, errors_shown():
                show_training(run.shown, sample.usable_text(), is_current=run.is_finished)
