"""Runs in workers: the table of all tokens, and the questions that are put to it."""
