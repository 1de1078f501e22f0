"""Runs in workers: the library's trainer, the counts behind its merges, and the sample text at each step."""

from explorer.tokenizer.backend.training import count_words, learn

__all__ = ["count_words", "learn"]
