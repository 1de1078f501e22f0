"""The Dataset page's parts: `counting.py` gets the count, and `results.py` shows it."""
