"""What the Vocabulary page remembers about the tokenizer on show."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from explorer.analysis.vocabulary.records import Query
from explorer.analysis.vocabulary.result import Vocabulary, vocabulary
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.memo import memo
from explorer.ui.session import tab_state

# The tab's choices that narrow the table. They stay when the tokenizer changes.
SEARCH, ONLY_KIND, ONLY_SCRIPT = _FILTERS = ("vocabulary-search", "vocabulary-kind", "vocabulary-script")


@dataclass
class Browsing:
    tokenizer_key: str = ""
    opened: tuple[int, str | None] | None = None  # a token's id, and its piece if that is known
    listed: tuple[int, ...] | None = None  # the tokens of a finding on the Health page
    picked: Mapping[str, frozenset[int]] = field(default_factory=dict)  # the marks selected, by the chart's title
    query: Query | None = None  # what the table last showed

    def start_again(self) -> None:
        self.opened, self.listed, self.picked, self.query = None, None, {}, None


@memo(16)
def vocabulary_of(tokenizer: Tokenizer) -> Vocabulary:
    return vocabulary(tokenizer)


def clear_filters() -> None:
    current = tab_state()
    current.part(Browsing).start_again()
    for name in _FILTERS:
        current.choices.pop(name, None)


def browsing() -> Browsing:
    """Starts afresh with another tokenizer, or when another page has left a token, or several, to show."""
    current = tab_state()
    state = current.part(Browsing)
    if state.tokenizer_key != current.tokenizer.key:
        state.tokenizer_key = current.tokenizer.key
        state.start_again()
    wanted = current.focus.pop("vocabulary", None)
    if wanted is not None:
        clear_filters()
        state.opened, state.listed = (None, wanted) if isinstance(wanted, tuple) else ((wanted, None), None)
    return state
