"""Choose the tokenizers to compare."""

import streamlit as st

from explorer import limits
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.state import Desk, desk

_COMPANIONS = ("demo-bpe", "demo-wordpiece", "demo-unigram")


def _suggested(current: Desk) -> list[str]:
    """The selected tokenizer beside the others that the visitor or the host added, or else beside the demos."""
    entries = current.shelf.entries
    added = [name for name in current.shelf.names if entries[name].bundled_name is None and name != current.selected]
    others = added or [name for name in _COMPANIONS if name in entries] or current.shelf.names
    return list(dict.fromkeys([current.selected, *others]))[:4]


def pick_tokenizers() -> list[Tokenizer]:
    """Until the visitor makes a choice of their own, it follows the sidebar."""

    def choose() -> None:
        current.compared = st.session_state.compared

    current = desk()
    names = [name for name in current.compared if name in current.shelf.entries] or _suggested(current)
    st.session_state.compared = names
    st.multiselect(
        "Tokenizers to compare",
        current.shelf.names,
        key="compared",
        on_change=choose,
        max_selections=limits.COMPARED_TOKENIZERS,
        label_visibility="collapsed",
        select_all=False,
    )
    return [current.shelf.get(name) for name in names]
