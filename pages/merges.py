"""Merges: how the model builds each word's tokens, step by step."""

from explorer.ui.components import live_text
from explorer.ui.state import desk
from explorer.ui.stepper import show_stepper

text = live_text(form="input-only", rerun=True)
show_stepper(desk().tokenizer, text, "stepper", position=desk().focus.pop("merges", None), takes_page_keys=True)
