"""Runs in workers of its own, which hold transformers and no tokenizer. Start with `rendering.py`."""
