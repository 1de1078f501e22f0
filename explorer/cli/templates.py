"""What `chat` and `count` share: the options of a chat template, and failing on findings."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import click

from explorer import limits
from explorer.analysis.chat.formats import NoTemplateError
from explorer.analysis.chat.problems import PROBLEMS
from explorer.analysis.health.finding import Finding
from explorer.corpus.conversations import Schemas, read_conversation, too_long_conversation
from explorer.errors import ExplorerError, about
from explorer.paths import user_path

_ABOUT_THE_TEMPLATE = ("marker-not-a-token", "no-stop-token", "not-prefix-stable", "token-not-named")
_FINDINGS, _OVERLONG = "findings", "overlong"


def read_json(path: str) -> str:
    """The text of a file, or of standard input for `-`."""
    most_bytes = 4 * limits.TEXT_CHARS
    try:
        with click.open_file(path if path == "-" else user_path(path), "rb") as file:
            data: bytes = file.read(most_bytes + 1)
        if len(data) > most_bytes:
            raise too_long_conversation()
        return data.decode(json.detect_encoding(data))
    except (OSError, ValueError) as error:
        reason = "it is not UTF-8" if isinstance(error, UnicodeError) else getattr(error, "strerror", error)
        raise ExplorerError(f"{path[:200]} cannot be read: {reason}.") from None


def _tools(_context: click.Context, _option: click.Parameter, path: str | None) -> Schemas | None:
    if path is None:
        return None
    text = read_json(path)
    with about(path):
        return read_conversation(json.dumps({"prompt": "", "tools": text})).tools


def _variables(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> dict[str, object]:
    variables: dict[str, object] = {}
    for each in given:
        name, equals, value = each.partition("=")
        if not equals or not name.isidentifier():
            raise click.BadParameter("Write NAME=VALUE, as in enable_thinking=false.")
        variables[name] = value
        with suppress(ValueError, RecursionError):
            variables[name] = json.loads({"True": "true", "False": "false", "None": "null"}.get(value, value))
    return variables


def _failing(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> set[str]:
    wanted = {word.strip() for each in given for word in each.split(",")}
    known = [_FINDINGS, _OVERLONG, "too-long", *PROBLEMS, *_ABOUT_THE_TEMPLATE]
    if wanted - set(known):
        raise click.BadParameter(f"Choose from {', '.join(known)}.")
    return {"too-long" if each == _OVERLONG else each for each in wanted}


def template_options(command: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option(
            "--template", metavar="NAME|FILE", help="Another of the model's templates, a .jinja file, or plain."
        ),
        click.option("--tools", metavar="FILE", callback=_tools, help="A JSON list of tools."),
        click.option(
            "--var",
            "variables",
            metavar="NAME=VALUE",
            multiple=True,
            callback=_variables,
            help="A variable of the template, such as enable_thinking=false. Can be repeated.",
        ),
        click.option(
            "--fail-on",
            metavar="WHAT",
            multiple=True,
            callback=_failing,
            help="Exit with 1 on: findings (errors and warnings about the data), overlong, or a finding's code.",
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def fails(wanted: set[str], findings: Sequence[Finding], about_data: Sequence[Finding]) -> bool:
    is_flawed = any(each.severity != "note" for each in about_data)
    return (_FINDINGS in wanted and is_flawed) or any(each.code in wanted for each in findings)


@contextmanager
def template_hint() -> Iterator[None]:
    try:
        yield
    except NoTemplateError as error:
        remedy = "Give the model's folder or Hub name rather than one file, or --template with a file, a name or plain."
        raise ExplorerError(error.cause, remedy, error.subject) from None
