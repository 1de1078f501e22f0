"""Segment: the text as tokens, following every key press."""

from explorer.ui.decoding import show_decoding
from explorer.ui.text_box import live_text

live_text()
show_decoding()
