"""The text box whose tokens follow each key."""

from typing import Literal

import streamlit as st

from explorer.tokenizer.second_opinion import via_transformers
from explorer.ui.compare.widgets import SAME_TEXT, SECTION_CHOICE, SECTIONS
from explorer.ui.components import component
from explorer.ui.controls import first_of
from explorer.ui.drafts import SHARED_BOX, Draft
from explorer.ui.links import link_data
from explorer.ui.navigation import go_to
from explorer.ui.session import look, tab_state
from explorer.ui.tab_state import TabState
from explorer.views.live import browser_setup

Form = Literal["full", "compact", "input-only"]

_LOOKS: dict[Form, str] = {"full": "full", "compact": "compact", "input-only": "input-only compact"}


def live_text(
    names: list[str] | None = None, *, form: Form = "full", rerun: bool = False, box: str = SHARED_BOX
) -> Draft:
    """`names` are tokenizers to show side by side, instead of the selected one.

    With `rerun`, the page runs again at each pause in the typing. `box` names one of the tab's drafts.
    """
    current = tab_state()
    draft, references = current.drafts[box], list(map(current.store.reference, names or [current.selected]))
    data = (
        browser_setup()
        | link_data(references)
        | {
            "tab": current.secret,
            "draft": draft.for_browser(box),
            "tokenizers": [each.name for each in references],
            "digests": [each.digest for each in references],  # a name can come to mean another file
            "look": " ".join([look(), _LOOKS[form], "" if box == SHARED_BOX else "own-text"]),
            "rerunOnPause": rerun,
        }
    )
    shown = draft.as_drawn()
    result = component("live-app.js", "live.css")(
        data=data, key=f"live-text{box}", on_open_change=lambda: None, on_rerun_change=lambda: None
    )
    target = result.open
    if target and target["page"] == "compare" and target["tokenizer"] in current.store.entries:
        _show_beside_transformers(current, target["tokenizer"])
    if target and target["page"] in ("merges", "vocabulary") and target["tokenizer"] in current.store.entries:
        current.chosen = current.store.reference(target["tokenizer"])  # not `select`: a sample text must stay
        current.focus = {target["page"]: int(target["value"])}
        go_to(target["page"])
    return shown


def _show_beside_transformers(current: TabState, name: str) -> None:
    current.compare([name, current.store.add(via_transformers(current.store.get(name)))])
    first_of(SECTION_CHOICE, SECTIONS).change(SAME_TEXT)
    go_to("compare")


def example_text(box: str, example: str, names: list[str] | None = None, form: Form = "input-only") -> Draft:
    tab_state().example_draft(box, example)
    return live_text(names, form=form, rerun=True, box=box)


def shared_text() -> tuple[str, bool]:
    """For a page that is drawn from the text. Returns it, and whether special tokens in it are plain text."""
    draft = live_text(form="input-only", rerun=True)
    with st.container():
        if draft.options.plain_specials:
            st.caption("Typed special tokens are treated as plain text, as set in Segment’s Options.")
    return draft.usable_text(), draft.options.plain_specials
