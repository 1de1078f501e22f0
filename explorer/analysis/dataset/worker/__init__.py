"""Runs in workers. Start with `chunk_counts.py`."""
