"""What the Vocabulary page remembers about the tokenizer on show."""

from dataclasses import dataclass

import streamlit as st

from explorer.analysis.vocabulary import Query, Vocabulary, vocabulary
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.memo import memo
from explorer.ui.state import desk


@dataclass
class Browsing:
    tokenizer_key: str
    opened: tuple[int, str | None] | None = None  # a token's id, and its piece if that is known
    listed: tuple[int, ...] | None = None  # the tokens of a finding on the Health page
    query: Query | None = None  # what the table last showed
    generation: int = 0  # goes up to clear the filters, by giving their widgets new keys

    def key(self, widget: str) -> str:
        return f"vocabulary-{widget}-{self.tokenizer_key[:12]}-{self.generation}"

    def clear_filters(self) -> None:
        self.listed, self.generation = None, self.generation + 1


@memo(16)
def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    return vocabulary(tokenizer)


def browsing() -> Browsing:
    """Starts afresh with another tokenizer, or when another page has left a token, or several, to show."""
    current = desk()
    state: Browsing | None = st.session_state.get("browsing")
    if state is None or state.tokenizer_key != current.tokenizer.key:
        state = st.session_state.browsing = Browsing(current.tokenizer.key)
    wanted = current.focus.pop("vocabulary", None)
    if wanted is not None:
        state.clear_filters()
        state.query = None
        state.opened, state.listed = (None, wanted) if isinstance(wanted, tuple) else ((wanted, None), None)
    return state
