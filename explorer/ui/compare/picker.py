"""Choose the tokenizers to compare."""

from explorer import limits
from explorer.tokenizer.handle import Tokenizer
from explorer.ui.controls import Setting, several
from explorer.ui.hub_loading import show_if_missing
from explorer.ui.messages import say
from explorer.ui.session import tab_state
from explorer.ui.tab_state import TabState

_COMPANIONS = ("demo-bpe", "demo-wordpiece", "demo-unigram")


def _suggested(current: TabState) -> list[str]:
    """The selected tokenizer beside the others that the visitor or the host added, or else beside the demos."""
    entries = current.store.entries
    added = [name for name, entry in entries.items() if entry.bundled_name is None and name != current.selected]
    added.sort(key=lambda name: not entries[name].own)
    others = added or [name for name in _COMPANIONS if name in entries] or current.store.names
    return list(dict.fromkeys([current.selected, *others]))[:4]


def pick_tokenizers() -> list[Tokenizer]:
    """Until the visitor makes a choice of their own, it follows the sidebar."""
    current = tab_state()
    if current.compared is None:
        names = _suggested(current)
    else:
        names = list(dict.fromkeys(filter(None, map(current.store.find, current.compared))))
    names = several(
        "Tokenizers to compare",
        current.store.names,
        Setting("compared", names, current.compare),
        max_selections=limits.COMPARED_TOKENIZERS,
        label_visibility="collapsed",
        select_all=False,
    )
    return [current.store.get(name) for name in names]


def show_what_is_lacking(tokenizers: list[Tokenizer]) -> None:
    current = tab_state()
    for wanted in dict.fromkeys(current.compared or []):
        if wanted != current.chosen:  # every page speaks of that one
            show_if_missing(wanted, "It is left out of the comparison.")
    if len(tokenizers) < 2:
        wanting = "a second tokenizer" if tokenizers else "tokenizers"
        say("info", f"Choose {wanting} above, or add your own in the sidebar.")
