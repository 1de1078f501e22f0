"""Runs in workers: the replays of a text's words, and searches in the merge table."""
