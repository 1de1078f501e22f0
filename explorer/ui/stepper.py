"""The stepper on a page."""

from typing import Any

import streamlit as st

from explorer.analysis.trace.passage import PASSAGE_CHARS, passage, passage_count
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.components import component
from explorer.ui.controls import in_a_row, number_box, remembered
from explorer.ui.memo import memo
from explorer.ui.session import look
from explorer.views.stepper import SHEETS, stepper


def show_stepper(
    tokenizer: Tokenizer, text: str, key: str, *, position: int | None = None, plain_specials: bool = False
) -> None:
    """Step through the words of a text. A long text is shown a passage at a time.

    It opens on the word at `position`, or else where it was left, or else on an instructive word.
    """
    count, name = passage_count(text), f"{key}-passage"
    if position is not None:
        remembered(name, 1).change(position // PASSAGE_CHARS + 1)
    chosen = remembered(name, 1, range(1, count + 1))
    number = chosen.value
    if count > 1:
        with in_a_row():
            number_box("Passage", chosen, 1, count, width=140, label_visibility="collapsed")
            first, last = (number - 1) * PASSAGE_CHARS + 1, min(number * PASSAGE_CHARS, len(text))
            st.caption(f"Passage {number:,} of {count:,}: characters {first:,} to {last:,}")
    data = _stepper_data(tokenizer, text, number - 1, position, plain_specials) | {"look": look()}
    component("stepper-app.js", *SHEETS)(data=data, key=key)


@memo(16)
def _stepper_data(
    tokenizer: Tokenizer, text: str, number: int, position: int | None, plain_specials: bool
) -> dict[str, Any]:
    shown = passage(tokenizer, text, number, plain_specials)
    data = stepper(shown, is_whole=passage_count(text) == 1).data(None if position is None else position - shown.shift)
    return data | {
        "spans": [(start + shown.shift, end + shown.shift) for start, end in data["spans"]],
        "opensOnRequest": position is not None,
        "textKey": str(hash((text, number))),
        # The browser starts afresh only when this changes. It leaves out the opening word, which matters only at first.
        "signature": str(hash((tokenizer, text, number, plain_specials))),
    }
