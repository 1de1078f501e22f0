"""A conversation as tokens: `tokens.py` paints it, and `live.py` follows its editing."""
