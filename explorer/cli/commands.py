"""The group of commands. Each is imported only when it is run, so that a quick one starts quickly."""

from importlib import import_module
from typing import Any

import click

from explorer.cli.terminal import harmless
from explorer.errors import ExplorerError
from explorer.tokenizer.pool import BACKGROUND

_COMMANDS = ("serve", "segment", "check", "compare")


class _BadInput(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"explorer.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        BACKGROUND.start()  # the worker's imports then run alongside the command's own
        return super().resolve_command(ctx, args)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        named = args and args[0] in (*_COMMANDS, "-h", "--help", "--version")
        return super().parse_args(ctx, args if named else ["serve", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ExplorerError as error:
            raise _BadInput(harmless(str(error))) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tokenizer-explorer", prog_name="tokenizer-explorer")
def main() -> None:
    """See exactly what a tokenizer.json does to your text, and why.

    \b
    With no command, it opens the app:
      tokenizer-explorer [SOURCE ...] [--port N] [--host H] [--no-browser]

    A SOURCE is a tokenizer.json, a folder that holds one, a Hugging Face name such as openai-community/gpt2, or a
    bundled name such as demo-bpe.
    """
