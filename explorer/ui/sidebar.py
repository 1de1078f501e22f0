"""The sidebar that all pages share: choose, add, rename and remove tokenizers."""

from collections.abc import Sequence
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from explorer.errors import ExplorerError, InternalError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.sources import hub_address
from explorer.tokenizer.sources.bundled import catalog
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, button, field, menu, remembered
from explorer.ui.hub_loading import download
from explorer.ui.jobs import Job
from explorer.ui.messages import errors_shown, say
from explorer.ui.session import PRESENTING, tab_state
from explorer.ui.tab_state import TabState
from explorer.ui.uploads import Upload, one_by_one, uploader
from explorer.ui.visitor_store import MOST_NAME_CHARS
from explorer.views.summary import summary_body


def sidebar() -> None:
    current = tab_state()
    with st.sidebar:
        with st.container():
            _picker(current)
        with st.container():
            uploader("Add tokenizer.json files", "tokenizer-files", partial(_load, current))
            _hub(current)
            if len(added := st.session_state.pop("added", [])) > 1:
                say("success", f"Added {', '.join(added)}.")
        _manage(current)
        field(st.toggle, "Presentation size", remembered(PRESENTING, False), help="Large tokens, for a projector.")


def _picker(current: TabState) -> None:
    menu("Tokenizer", current.store.names, Setting("picked", current.selected, current.select))
    if bundled_name := current.store.entry(current.selected).bundled_name:
        st.caption(catalog()[bundled_name].description)
    with errors_shown():
        show_view(summary_body(current.tokenizer), key="summary", enlarge=False)


def _load(current: TabState, uploads: Sequence[Upload]) -> None:
    def work(job: Job[Any]) -> list[str]:
        added = []
        for upload in one_by_one(uploads, job):
            try:
                tokenizer = Tokenizer.from_bytes(upload.data, upload.name)
                added.append(current.store.add(tokenizer.renamed(PurePath(upload.name).stem)))
            except (ExplorerError, InternalError) as error:
                current.tell("error", str(error))
        return added

    def select_first(added: list[str]) -> None:
        st.session_state.added = added
        # One of them may be the file that the tab was waiting for.
        if added and current.store.find(current.chosen) not in added:
            current.select(added[0])

    current.jobs.start(Job("Loading tokenizers", work, then=select_first))


def _hub(current: TabState) -> None:
    def add(hub_name: str) -> None:
        try:
            download(current, hub_name.strip(), then=current.select)
        except ExplorerError as error:
            current.tell("error", str(error))

    names, always_empty = list(hub_address.WELL_KNOWN), Setting("hub-name", "", add)
    hint = "Choose, or type owner/name"
    menu("Add from Hugging Face", names, always_empty, placeholder=hint, accept_new_options=True)


def _manage(current: TabState) -> None:
    # A click on Remove can arrive together with a new name, so both go by the entry.
    entry = current.store.entry(current.selected)
    with st.expander("Rename or remove"):
        name = Setting("new-name", current.selected, partial(current.rename, entry))
        field(st.text_input, "Name", name, max_chars=MOST_NAME_CHARS)
        button("Remove this tokenizer", "remove-tokenizer", partial(current.remove, entry), width="stretch")
        st.button("Restore the bundled ones", on_click=current.store.restore, width="stretch")
