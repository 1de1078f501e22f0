"""The Train page's controls. What they hold is kept on the visitor's shelf, so it survives a reload."""

from typing import Any, TypeVar

import streamlit as st

from explorer import limits
from explorer.tokenizer.training import Alphabet, PreTokenizer, Recipe
from explorer.ui.messages import errors_shown
from explorer.ui.state import desk

T = TypeVar("T")

_ALPHABETS: dict[Alphabet, str] = {"bytes": "Bytes", "characters": "Characters"}
_PRE_TOKENIZERS: dict[PreTokenizer, str] = {
    "words": "Words",
    "gpt2": "Words, as in GPT-2",
    "digits": "Words, single digits",
    "spaces": "Spaces only",
    "none": "None: whole lines",
}


def remembered(name: str, default: Any) -> dict[str, Any]:
    """The arguments that make a widget start from the value that this visitor last gave it."""
    key, shelf = f"train-{name}", desk().shelf
    st.session_state.setdefault(key, shelf.kept(key, default))

    def keep() -> None:
        with errors_shown():
            shelf.keep(key, st.session_state[key], len(str(st.session_state[key])))

    return {"key": key, "on_change": keep}


def choose_recipe() -> Recipe:
    vocab_size = st.number_input(
        "Vocabulary size",
        min_value=1,
        max_value=limits.TRAINING_VOCABULARY,
        step=100,
        help="The alphabet, and one token for each merge.",
        width=150,
        **remembered("size", 1000),
    )
    about = "The 256 bytes can spell any text. With characters, those that the corpus lacks become unknown."
    alphabet = _menu("Alphabet", _ALPHABETS, about, width=140)
    about = "Cuts the text into words before training. No merge reaches from one word into the next."
    about += " GPT-2 also cuts at each vowel sign of Hindi, Tamil or Thai."
    pre_tokenizer = _menu("Pre-tokenizer", _PRE_TOKENIZERS, about, width=195)
    return Recipe(int(vocab_size), alphabet, pre_tokenizer)


def _menu(label: str, titles: dict[T, str], about: str, width: int) -> T:
    memory = remembered(label.lower(), next(iter(titles)))
    chosen: T = st.selectbox(label, titles, format_func=titles.__getitem__, help=about, width=width, **memory)
    return chosen
