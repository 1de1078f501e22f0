"""The `tokenizer-explorer` command. `commands.py` is where it starts."""
