"""The algorithms themselves, over plain dicts and lists, to be read in a lecture. Each file runs by itself.

They are slow on purpose. The tests hold the explorer's fast replays, and the `tokenizers` library, to them.
"""
