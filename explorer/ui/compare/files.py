"""The corpus files that a visitor uploaded, and their measurement with progress and cancel."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer import limits
from explorer.analysis.corpus import Measurement, measure
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources import distinct_name
from explorer.ui.corpus_files import FORMATS, UploadedCorpus, examined, how_to_read
from explorer.ui.messages import errors_shown, say
from explorer.ui.shelf import Shelf
from explorer.ui.uploads import Upload, take_uploads


@dataclass(eq=False)
class Uploaded:
    name: str  # no other in its list has it
    corpus: UploadedCorpus
    # The last request, and its measurement or the reason that there is none.
    outcome: tuple[Any, Measurement | str] = (None, "")

    def request(self, tokenizers: list[Tokenizer]) -> Any:
        return [(each.name, each.key) for each in tokenizers], self.corpus.file.column, self.corpus.file.whole

    def known(self, tokenizers: list[Tokenizer]) -> Measurement | str | None:
        request, outcome = self.outcome
        return outcome if request == self.request(tokenizers) else None


@dataclass(frozen=True)
class Files:
    """One list of files on a visitor's shelf."""

    shelf: Shelf
    key: str

    @property
    def all(self) -> list[Uploaded]:
        files: list[Uploaded] = self.shelf.kept(self.key, [])
        return files

    def add(self, upload: Upload) -> None:
        if len(self.all) >= limits.CORPUS_FILES:
            raise ExplorerError(f"You have added {limits.CORPUS_FILES} files. Remove one to add another.")
        name = distinct_name(upload.name, [each.name for each in self.all])
        self._keep([*self.all, Uploaded(name, examined(upload))])

    def remove(self, unwanted: Uploaded) -> None:
        self._keep([each for each in self.all if each is not unwanted])

    def _keep(self, files: list[Uploaded]) -> None:
        self.shelf.keep(self.key, files, sum(each.corpus.file.size for each in files))

    def measured(self, tokenizers: list[Tokenizer]) -> Measurement | None:
        """All that has been measured with these tokenizers."""
        outcomes = [each.known(tokenizers) for each in self.all]
        results = tuple(result for each in outcomes if isinstance(each, Measurement) for result in each.results)
        return Measurement(results) if results else None


def manage(files: Files, about: str) -> None:
    """The uploader, and for each file how it is read and a button to remove it."""
    for upload in take_uploads(f"{about} {FORMATS}", key=files.key):
        with errors_shown():
            files.add(upload)
    for each in files.all:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(each.name, width="stretch")
            how_to_read(each.corpus)
            st.button("Remove", key=f"remove-{each.corpus.key}", on_click=files.remove, args=[each], type="tertiary")


def measure_all(files: Files, tokenizers: list[Tokenizer]) -> Measurement | None:
    """Measure what is new. A file that cannot be measured gets a message, and the others go on."""
    waiting = [each for each in files.all if each.known(tokenizers) is None and not each.corpus.question]
    work, cancelled = [(each.corpus.key, each.request(tokenizers)) for each in waiting], f"{files.key}-cancelled"
    status = st.empty()
    if work and all(each in st.session_state.get(cancelled, []) for each in work):
        with status.container(horizontal=True, vertical_alignment="center"):
            st.text(f"Cancelled. Files not measured: {len(waiting)}.")
            st.button("Measure", on_click=st.session_state.pop, args=[cancelled], key=f"{files.key}-again")
    elif work:
        with status.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0, "Measuring…")
            st.button("Cancel", on_click=st.session_state.__setitem__, args=[cancelled, work], key=f"{files.key}-stop")
        for done, each in enumerate(waiting):
            # A click ends this run at the next report of progress.
            def report(_: str, share: float | None, done: int = done) -> None:
                bar.progress((done + (share or 0)) / len(waiting), f"Measuring file {done + 1} of {len(waiting)}…")

            request = each.request(tokenizers)
            try:
                each.outcome = (request, measure(tokenizers, {each.name: each.corpus.file}, progress=report))
            except ExplorerError as error:
                each.outcome = (request, str(error))
        status.empty()
    with st.container():
        for each in files.all:
            if each.corpus.question:
                say("info", f"{each.name}: {each.corpus.question}")
            elif isinstance(problem := each.known(tokenizers), str):
                say("error", problem)
    return files.measured(tokenizers)


def source_of(files: Files, bundled: str, about: str) -> tuple[bool, Any]:
    """Let the visitor choose between bundled content and files. Returns which, and a row for more controls."""
    row = st.container(horizontal=True, vertical_alignment="center")
    options, choice_key = [bundled, "Your files"], f"{files.key}-chosen"
    with row:
        choice = st.segmented_control(
            "Source",
            options,
            default=None if choice_key in st.session_state else options[bool(files.all)],
            required=True,
            key=choice_key,
            label_visibility="collapsed",
            persist_state="session",
        )
    if choice != bundled:
        with st.expander("Files", expanded=True):
            manage(files, about)
    return choice != bundled, row


def wants_own(files: Files) -> bool:
    return bool(st.session_state.get(f"{files.key}-chosen", "Your files") == "Your files")
