"""The `tokenizer-explorer` command."""

from explorer.cli.commands import main

__all__ = ["main"]
