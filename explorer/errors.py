"""One error for bad input, and one for what is no fault of the input."""


class ExplorerError(Exception):
    """Bad input. The message is short plain text that names the cause and the remedy."""


class InternalError(RuntimeError):
    """A fault of the explorer or of the machine. The details are in the log, under the name "explorer"."""
