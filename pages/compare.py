"""Compare: several tokenizers on a text, their vocabularies, a corpus and across languages."""

from explorer.ui.compare.picker import pick_tokenizers
from explorer.ui.components import live_text

tokenizers = pick_tokenizers()
live_text([tokenizer.name for tokenizer in tokenizers])
