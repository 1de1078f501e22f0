"""Runs in workers. Start with `batch.py`."""
