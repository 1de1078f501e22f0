"""Faults that are not the input's: their details go to the log, and the user gets one plain line."""

import logging

from explorer.errors import InternalError

log = logging.getLogger("explorer")
log.addHandler(logging.NullHandler())


def internal_error(cause: str, details: str) -> InternalError:
    log.error("%s\n%s", cause, details)
    return InternalError(f"{cause} This says nothing about your input.")


def bug(kind: str, traceback: str) -> InternalError:
    """For an exception that our own code should never have raised. `kind` is the name of its type."""
    return internal_error(f"Tokenizer Explorer has met a bug of its own ({kind}).", traceback)
