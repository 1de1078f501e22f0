"""The `tokenizers` library behind a few typed methods. All of this runs in workers. Start with `library.py`."""
