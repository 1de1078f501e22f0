"""Where a text may be cut without changing its tokens. Start with `cuts.py`."""
