"""The one error for bad input."""


class ExplorerError(Exception):
    """Bad input. The message is short plain text that names the cause and the remedy."""
