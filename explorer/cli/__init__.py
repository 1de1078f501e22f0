"""The `tokenizer-explorer` command."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.cli.commands import main

__all__ = ["main"]


def __getattr__(name: str) -> Any:
    """Nothing is imported before `__main__` has taken the working folder off the import path."""
    if name != "main":
        raise AttributeError(f"module 'explorer.cli' has no attribute {name!r}")
    from explorer.cli.commands import main

    return main
