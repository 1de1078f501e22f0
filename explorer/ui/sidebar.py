"""The sidebar that all pages share: choose, add, rename and remove tokenizers."""

from pathlib import PurePath

import streamlit as st

from explorer.errors import ExplorerError, InternalError
from explorer.tokenizer import hub
from explorer.tokenizer.bundled import catalog
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import show_view
from explorer.ui.hub_loading import add_from_hub
from explorer.ui.messages import errors_shown, say
from explorer.ui.shelf import MOST_NAME_CHARS
from explorer.ui.state import Desk, desk
from explorer.ui.uploads import take_uploads
from explorer.views.summary import summary_body


def sidebar() -> None:
    current = desk()
    with st.sidebar:
        # Adding runs first, so that the picker above it already has the new tokenizer.
        picker, adding = st.container(), st.container()
        with adding:
            _upload(current)
            _hub(current)
        with picker:
            _picker(current)
        _manage(current)
        st.session_state.presenting = current.presenting
        st.toggle("Presentation size", key="presenting", on_change=_present, help="Large tokens, for a projector.")


def _present() -> None:
    desk().presenting = st.session_state.presenting


def _picker(current: Desk) -> None:
    st.session_state.picked = current.selected
    st.selectbox(
        "Tokenizer", current.shelf.names, key="picked", on_change=lambda: desk().select(st.session_state.picked)
    )
    if bundled_name := current.shelf.entries[current.selected].bundled_name:
        st.caption(catalog()[bundled_name].description)
    with errors_shown():
        show_view(summary_body(current.tokenizer), key="summary", enlarge=False)


def _upload(current: Desk) -> None:
    added, problems, uploader = [], [], st.container()
    # A rerun can stop the script at any Streamlit call, so none comes between taking the files and shelving them.
    with st.spinner("Loading…"), uploader:
        for upload in take_uploads("Add tokenizer.json files", key="tokenizer-files"):
            try:
                tokenizer = Tokenizer.from_bytes(upload.data, upload.name)
                added.append(current.shelf.add(tokenizer.renamed(PurePath(upload.name).stem)))
            except (ExplorerError, InternalError) as error:
                problems.append(str(error))
        if added:
            current.select(added[0])
    for problem in problems:
        say("error", problem)
    if len(added) > 1:
        say("success", f"Added {', '.join(added)}.")


def _hub(current: Desk) -> None:
    def hand_over() -> None:
        st.session_state.hub_wanted, st.session_state.hub_name = st.session_state.hub_name, None

    st.selectbox(
        "Add from Hugging Face",
        hub.WELL_KNOWN,
        index=None,
        placeholder="Choose, or type owner/name",
        accept_new_options=True,
        key="hub_name",
        on_change=hand_over,
    )
    if wanted := st.session_state.pop("hub_wanted", None):
        with errors_shown():
            current.select(add_from_hub(wanted.strip()))


def _manage(current: Desk) -> None:
    def rename() -> None:
        old, new = current.selected, current.shelf.rename(current.selected, st.session_state.new_name)
        current.selected, current.compared = new, [new if name == old else name for name in current.compared]

    with st.expander("Rename or remove"):
        st.session_state.new_name = current.selected
        st.text_input("Name", key="new_name", on_change=rename, max_chars=MOST_NAME_CHARS)
        st.button("Remove this tokenizer", on_click=current.shelf.remove, args=[current.selected], width="stretch")
        st.button("Restore the bundled ones", on_click=current.shelf.restore, width="stretch")
