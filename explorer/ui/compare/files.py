"""The corpus files that a visitor uploads to measure, and how their measurement is going."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.analysis.corpus.measurement import Measurement
from explorer.corpus import CorpusFile
from explorer.errors import ExplorerError, InternalError, about
from explorer.tokenizer.loading import distinct_name
from explorer.ui.compare.measuring import Measuring
from explorer.ui.controls import Setting, button, buttons, in_a_row, remembered
from explorer.ui.corpus_files import how_to_read
from explorer.ui.jobs import Job
from explorer.ui.messages import said_with_buttons, say
from explorer.ui.session import tab_state
from explorer.ui.tab_state import TabState
from explorer.ui.uploaded_corpus import FORMATS, UploadedCorpus, examined
from explorer.ui.uploads import Upload, one_by_one, uploader
from explorer.ui.visitor_store import Purpose
from explorer.wording import counted


def uses_own_files(purpose: Purpose) -> Setting[bool]:
    return remembered(f"{purpose}-is-own", bool(tab_state().store.files(purpose)))


def choose_source(measuring: Measuring, bundled: str, wanted: str) -> DeltaGenerator:
    """Bundled content, or the visitor's files, which are measured as they arrive. Returns a row for more controls."""
    is_own, titles = uses_own_files(measuring.purpose), {False: bundled, True: "Your files"}
    # The visitor may have gone to another page by then.
    return choose_files(
        measuring.purpose, is_own, titles, wanted, partial(_keep_measuring, measuring, takes_over=False)
    )


def choose_files(
    purpose: Purpose,
    is_own: Setting[bool],
    titles: dict[bool, str],
    wanted: str,
    arrived: Callable[[], object] = lambda: None,
) -> DeltaGenerator:
    row = in_a_row()
    with row:
        buttons("Source", titles, is_own)
    if is_own.value:
        with st.expander("Files", expanded=True):
            uploader(f"{wanted} {FORMATS}", f"{purpose}-files", partial(_take, tab_state(), purpose, arrived))
            for each in tab_state().store.files(purpose):
                _show_file(purpose, each)
    return row


def _show_file(purpose: Purpose, uploaded: UploadedCorpus) -> None:
    def remove() -> None:
        uses_own_files(purpose).change(True)  # or the last one to go would take the uploader with it
        tab_state().store.remove_file(purpose, uploaded)

    with in_a_row():
        st.text(uploaded.file.name, width="stretch")
        how_to_read(uploaded)
        button("Remove", f"remove-{uploaded.key}", remove, type="tertiary")


def _take(current: TabState, purpose: Purpose, arrived: Callable[[], object], uploads: Sequence[Upload]) -> None:
    def work(job: Job[Any]) -> None:
        for upload in one_by_one(uploads, job):
            name = _distinct_file_name(upload.name, current.store.files(purpose))
            try:
                with about(upload.name):
                    current.store.add_file(purpose, _examined(name, upload, purpose))
            except ExplorerError as error:
                current.tell("error", str(error))

    current.jobs.start(Job("Reading the files", work, then=lambda _: arrived()))


def _distinct_file_name(name: str, files: Sequence[UploadedCorpus]) -> str:
    """It keeps its ending, which can say how to read it."""
    stem, dot, ending = name.partition(".")
    taken = [each.file.name.removesuffix(dot + ending) for each in files if each.file.name.endswith(dot + ending)]
    return distinct_name(stem, taken) + dot + ending


def _examined(name: str, upload: Upload, purpose: Purpose) -> UploadedCorpus:
    """A file that cannot be read stays in the list with its problem, so that the report tells of it too."""
    try:
        return examined(name, upload.data, by_rows=purpose == "dataset")
    except (ExplorerError, InternalError) as error:
        return UploadedCorpus(CorpusFile(name, b""), problem=str(error))


def _keep_measuring(measuring: Measuring, takes_over: bool) -> None:
    """With `takes_over`, a measurement that the screen no longer asks for gives way."""
    jobs, topic, requests = measuring.tab.jobs, f"measuring-{measuring.purpose}", measuring.requests
    if takes_over and topic in jobs.open and jobs.open[topic].request not in requests:
        jobs.forget(topic)
    if topic not in jobs.open and requests:
        work, request = measuring.measure_waiting, requests[0]
        job = Job("Measuring", work, otherwise=measuring.cancel, can_wait=True, request=request)
        jobs.start(job, topic).wait_briefly()


def measured(measuring: Measuring) -> Measurement | None:
    """What there is so far, after a word on each file that is not in it."""
    _keep_measuring(measuring, takes_over=True)
    with st.container():
        if waiting := measuring.waiting:
            say("info", f"Still to be measured: {counted(len(waiting), 'file')}.")
        if cancelled := measuring.cancelled:
            with said_with_buttons("info", f"Cancelled. Files not measured: {len(cancelled)}."):
                button("Measure", f"{measuring.purpose}-again", measuring.resume)
        for question in measuring.questions:
            say("info", question)
        for problem in measuring.problems:
            say("error", problem)
    return measuring.measurement
