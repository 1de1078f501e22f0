"""The options and the output that commands share."""

import logging
import sys
from typing import Any

import click
import orjson

from explorer.terminal import CONTROLS, show_log

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead.")
verbose_option = click.option(
    "--verbose",
    is_flag=True,
    expose_value=False,
    callback=lambda _context, _option, wanted: show_log(logging.DEBUG) if wanted else None,
    help="Print the log on standard error, with all that the worker processes say.",
)


def print_json(record: Any) -> None:
    text = orjson.dumps(record, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    sys.stdout.buffer.write(CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text).encode() + b"\n")


def print_lines(lines: list[str]) -> None:
    """To a pipe as bytes, so that on Windows its code page cannot refuse a token."""
    text = "\n".join(lines)
    click.echo(text if sys.stdout.isatty() else click.unstyle(text).encode())
