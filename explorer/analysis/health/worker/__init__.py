"""Runs in workers: the checks. Each is a function from a Backend to Findings, listed in `checks.py`."""
