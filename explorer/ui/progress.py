"""The jobs that are under way, in a corner of every page."""

from typing import Any

import streamlit as st

from explorer.ui.controls import button, in_a_row
from explorer.ui.jobs import Job
from explorer.ui.messages import said_with_buttons
from explorer.ui.session import tab_state

_POLL_SECONDS = 0.4


def show_progress() -> None:
    """Call it after the page, which may have started a job."""
    if tab_state().jobs.open:
        _watch()


@st.fragment(run_every=_POLL_SECONDS)
def _watch() -> None:
    jobs = tab_state().jobs.open.values()
    if not jobs or any(job.is_over for job in jobs):
        st.rerun()
    for job in jobs:
        _show(job)


def _show(job: Job[Any]) -> None:
    with st.container(border=True, gap="xsmall", key=f"job-{id(job)}"):
        with in_a_row(wrap=False):
            st.text(f"{job.title}…\n{job.doing}".strip(), width="stretch")
            button("Cancel", f"cancel-{id(job)}", job.cancel)
        st.progress(job.share)


def kept_job[T](topic: str, job: Job[T]) -> Job[T]:
    """As `Jobs.kept`. If the job has failed or was cancelled, this says so and offers to try again."""
    jobs = tab_state().jobs
    job = jobs.kept(topic, job)
    if job.is_over and not job.succeeded:
        with said_with_buttons("error" if job.problem else "info", job.problem or f"{job.title} was cancelled."):
            st.button("Try again", key=f"again-{topic}", on_click=jobs.forget, args=[topic])
    return job
