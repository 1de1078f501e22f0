"""A file uploader that hands its files over once, and then empties itself."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from explorer.limits import FILE_BYTES, MB
from explorer.ui.jobs import Job
from explorer.ui.session import tab_state


class Upload(NamedTuple):
    name: str
    data: bytes


def uploader(
    label: str,
    key: str,
    take: Callable[[Sequence[Upload]], None],
    *,
    most_bytes: int = FILE_BYTES,
    help: str | None = None,
) -> None:
    """`take` gets the files as they arrive, before the page is drawn. It should start a job to read them."""
    round_key = f"{key}-round"
    widget_key = f"{key}-{st.session_state.setdefault(round_key, 0)}"

    def hand_over() -> None:
        # After a click during a long run, the browser names the files that were handed over already.
        files = [file for file in st.session_state[widget_key] or [] if isinstance(file, UploadedFile)]
        st.session_state[round_key] += 1  # a new key is a new, empty widget
        if files:
            take([Upload(file.name, file.getvalue()) for file in files])
        # Streamlit would hold every file until the session ends.
        if context := get_script_run_ctx():
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]

    wiring: dict[str, Any] = {"key": widget_key, "on_change": tab_state().callbacks.keep(widget_key, hand_over)}
    st.file_uploader(label, accept_multiple_files=True, help=help, max_upload_size=most_bytes // MB, **wiring)


def one_by_one(uploads: Sequence[Upload], job: Job[Any]) -> Iterator[Upload]:
    for done, upload in enumerate(uploads):
        job.report(done / len(uploads), upload.name)
        yield upload
