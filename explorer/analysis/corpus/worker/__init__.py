"""Runs in workers: each chunk's tokens and losses. Start with `tally.py`."""
