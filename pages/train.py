"""Train: watch BPE learn its merges from a corpus, and keep the tokenizer."""

import streamlit as st

from explorer.ui.messages import errors_shown
from explorer.ui.train.corpus import choose_source, corpus_from
from explorer.ui.train.result import offer_result
from explorer.ui.train.running import sample_box, show_training, trained
from explorer.ui.train.settings import choose_recipe

with st.container(gap="xsmall"):
    with st.container(horizontal=True):
        source = choose_source()
        recipe = choose_recipe()
    # Each part has a container, so that a message or progress bar in one does not mount those below it afresh.
    with st.container(gap="xsmall"):
        corpus = corpus_from(source)
        training = None if corpus is None else trained(corpus, recipe)

    if training:
        player = st.container()
        sample = sample_box(training)
        with player, errors_shown():
            show_training(training, sample)
        offer_result(training)
