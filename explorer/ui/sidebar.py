"""The sidebar that all pages share: choose, add, rename and remove tokenizers."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from explorer.errors import ExplorerError, InternalError, about
from explorer.tokenizer.files import TOKENIZER_JSON
from explorer.tokenizer.saving import zipped
from explorer.tokenizer.sources import dropped
from explorer.tokenizer.sources.bundled import catalog
from explorer.tokenizer.sources.fetching import name_of_file
from explorer.ui.components import show_view
from explorer.ui.controls import Setting, button, field, menu, remembered
from explorer.ui.gallery import show_gallery
from explorer.ui.hub_loading import download
from explorer.ui.jobs import Job
from explorer.ui.messages import errors_shown, say
from explorer.ui.questions import load_or_ask
from explorer.ui.saving import save_button
from explorer.ui.session import PRESENTING, tab_state
from explorer.ui.tab_state import TabState
from explorer.ui.uploads import Upload, uploader
from explorer.ui.visitor_store import MOST_NAME_CHARS
from explorer.views.summary import summary_body
from explorer.wording import listed

_FORMATS = (
    "A tokenizer.json, SentencePiece, tiktoken, tekken, GGUF or vocab file. Drop a model’s config files with it, or "
    "zip them. For a GGUF over the limit, give its Hub address, or its path when you start the app."
)


def sidebar() -> None:
    current = tab_state()
    with st.sidebar:
        with st.container():
            _picker(current)
        with st.container():
            if st.button("Browse the gallery", icon=":material/grid_view:", width="stretch"):
                show_gallery()
            uploader("Add a tokenizer, or a model’s files", "tokenizer-files", partial(_load, current), help=_FORMATS)
            _by_name(current)
            if len(added := st.session_state.pop("added", [])) > 1:
                say("success", f"Added {', '.join(added)}.")
        _downloads(current)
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
        added: list[str] = []
        groups = dropped.grouped(uploads)
        for done, group in enumerate(groups):
            job.report(done / len(groups), group[0][0])
            try:
                added += filter(None, [_load_group(current, group)])
            except (ExplorerError, InternalError) as error:
                current.tell("error", str(error))
        return added

    def select_first(added: list[str]) -> None:
        st.session_state.added = added
        # One of them may be the file that the tab was waiting for.
        if added and current.store.find(current.chosen) not in added:
            current.select(added[0])

    current.jobs.start(Job("Loading tokenizers", work, then=select_first))


def _load_group(current: TabState, group: Sequence[dropped.Dropped]) -> str | None:
    with about(group[0][0] if len(group) == 1 else None):
        model = dropped.read_group(group)
    name = name_of_file(model.file_name)
    if model.unused:
        used = listed([model.file_name, *model.files.companions], 9)
        current.tell("info", f"Read {used} as one model. Not used: {listed(model.unused)}.")
    try:
        return load_or_ask(current, model.files, name)
    except ExplorerError as error:
        raise ExplorerError(error.cause, error.remedy, model.file_name) from None


def _by_name(current: TabState) -> None:
    def add(name: str) -> None:
        try:
            if name.strip():
                download(current, name.strip(), then=current.select)
        except ExplorerError as error:
            current.tell("error", str(error))

    field(st.text_input, "Add from Hugging Face", Setting("hub-name", "", add), placeholder="owner/name, or an address")


def _downloads(current: TabState) -> None:
    name, store = current.selected, current.store

    def make(as_folder: bool) -> bytes:
        files = store.get(name).written(as_folder)
        return zipped(files) if as_folder else files[TOKENIZER_JSON]

    with st.expander("Convert"):
        save_button("Save as tokenizer.json", TOKENIZER_JSON, partial(make, False), width="stretch")
        about_zip = "With the config and the chat template, for transformers."
        save_button("Save as a zipped folder", f"{name}.zip", partial(make, True), width="stretch", help=about_zip)


def _manage(current: TabState) -> None:
    # A click on Remove can arrive together with a new name, so both go by the entry.
    entry = current.store.entry(current.selected)
    with st.expander("Rename or remove"):
        name = Setting("new-name", current.selected, partial(current.rename, entry))
        field(st.text_input, "Name", name, max_chars=MOST_NAME_CHARS)
        button("Remove this tokenizer", "remove-tokenizer", partial(current.remove, entry), width="stretch")
        st.button("Restore the bundled ones", on_click=current.store.restore, width="stretch")
