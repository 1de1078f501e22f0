"""The trained tokenizer: in the visitor's store, and as downloads."""

import streamlit as st

from explorer.ui.jobs import Job
from explorer.ui.navigation import go_to
from explorer.ui.saving import pressed, save_button
from explorer.ui.session import tab_state
from explorer.ui.train.running import Run
from explorer.views.tables import csv_bytes


def offer_result(run: Run) -> None:
    """The buttons work while the run is under way, and then wait for it."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if pressed("Use this tokenizer", "use-trained", help="Adds it to the sidebar’s list, and opens it on Segment."):
            _use(run)
        save_button("Download tokenizer.json", "tokenizer.json", lambda: run.result().tokenizer.data)
        save_button("Merges as CSV", "merges.csv", lambda: csv_bytes(run.result().merges))


def _use(run: Run) -> None:
    current = tab_state()
    adding = Job("Adding the trained tokenizer", lambda _: current.store.add(run.result().tokenizer), current.select)
    current.jobs.start(adding, topic="use-trained")
    go_to("segment")
