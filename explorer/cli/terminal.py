"""Writing to a terminal or a pipe. Users' text must not be able to send a terminal commands."""

import re
import sys
from typing import Any

import click
import orjson

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead.")


def harmless(text: str) -> str:
    """The text with control characters, other than tab and newline, written as escapes."""
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def print_json(record: Any) -> None:
    text = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    sys.stdout.buffer.write(_CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode() + b"\n")
