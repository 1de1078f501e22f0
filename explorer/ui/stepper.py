"""The stepper on a page."""

from typing import Any

import streamlit as st

from explorer.analysis.trace.passage import PASSAGE_CHARS, passage, passage_count
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import component
from explorer.ui.memo import memo
from explorer.ui.state import desk
from explorer.views.stepper import SHEETS, stepper


def show_stepper(
    tokenizer: Tokenizer, text: str, key: str, *, position: int | None = None, takes_page_keys: bool = False
) -> None:
    """Step through the words of a text. A long text is shown a passage at a time.

    It opens on the word at `position`, or else on an instructive one. With `takes_page_keys`, the arrow keys work
    without a click on the stepper first, which suits a page that has only one.
    """
    count, passage_key = passage_count(text), f"{key}-passage"
    wanted = st.session_state.get(passage_key, 1) if position is None else position // PASSAGE_CHARS + 1
    st.session_state[passage_key] = number = min(wanted, count)
    if count > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.number_input("Passage", 1, count, key=passage_key, width=140, label_visibility="collapsed")
            first, last = (number - 1) * PASSAGE_CHARS + 1, min(number * PASSAGE_CHARS, len(text))
            st.caption(f"Passage {number:,} of {count:,}: characters {first:,} to {last:,}")
    data = _stepper_data(tokenizer, text, number - 1, position) | {
        "look": desk().look,
        "takesPageKeys": takes_page_keys,
    }
    component("stepper-app.js", *SHEETS)(data=data, key=key)


@memo(16)
def _stepper_data(tokenizer: Tokenizer, text: str, number: int, position: int | None) -> dict[str, Any]:
    shown = passage(tokenizer, text, number)
    data = stepper(shown, is_whole=passage_count(text) == 1).data(None if position is None else position - shown.shift)
    # The browser starts afresh only when this changes. It leaves out the opening word, which matters only at first.
    return data | {"signature": str(hash((tokenizer, text, number)))}
