"""The Train page's controls."""

import streamlit as st

from explorer import limits
from explorer.tokenizer.recipe import Alphabet, Recipe, WordRule
from explorer.ui.controls import field, first_of, menu, remembered

_ALPHABETS: dict[Alphabet, str] = {"bytes": "Bytes", "characters": "Characters"}
_PRE_TOKENIZERS: dict[WordRule, str] = {
    "words": "Words",
    "gpt2": "Words, as in GPT-2",
    "digits": "Words, single digits",
    "spaces": "Spaces only",
    "none": "None: whole lines",
}


def choose_recipe() -> Recipe:
    vocab_size = field(
        st.number_input,
        "Vocabulary size",
        remembered("train-size", 1000, range(1, limits.TRAINING_VOCABULARY + 1)),
        min_value=1,
        max_value=limits.TRAINING_VOCABULARY,
        step=100,
        help="The alphabet, and one token for each merge.",
        width=150,
    )
    about = "The 256 bytes can spell any text. With characters, those that the corpus lacks become unknown."
    alphabet = menu("Alphabet", _ALPHABETS, first_of("train-alphabet", _ALPHABETS), help=about, width=140)
    about = "Cuts the text into words before training. No merge reaches from one word into the next."
    about += " GPT-2 also cuts at each vowel sign of Hindi, Tamil or Thai."
    cutting = first_of("train-pre-tokenizer", _PRE_TOKENIZERS)
    return Recipe(vocab_size, alphabet, menu("Pre-tokenizer", _PRE_TOKENIZERS, cutting, help=about, width=195))
