"""A file becomes a Tokenizer. `spec.py` says what one is, and `handle.py` is what users hold."""
