"""What may reach a terminal. Users' text must not be able to send it commands."""

import logging
import re

from explorer.faults import log

CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def harmless(text: str) -> str:
    """The text with control characters, other than tab and newline, written as escapes."""
    return CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


class _HarmlessHandler(logging.StreamHandler):  # type: ignore[type-arg]
    def format(self, record: logging.LogRecord) -> str:
        return harmless(f"{record.levelname}: {super().format(record)}")


def show_log(level: int) -> None:
    """Print our log on standard error, from this level up. A later call changes nothing."""
    if not any(isinstance(handler, _HarmlessHandler) for handler in log.handlers):
        log.addHandler(_HarmlessHandler())
        log.setLevel(level)
