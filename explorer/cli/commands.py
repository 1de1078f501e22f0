"""The group of commands. Each is imported only when it is run, so that a quick one starts quickly."""

import gc
import os
import traceback
from difflib import get_close_matches
from importlib import import_module
from typing import Any

import click

from explorer.cli.sources import HOW_TO_ANSWER
from explorer.errors import ExplorerError, InternalError
from explorer.faults import bug
from explorer.terminal import harmless
from explorer.tokenizer.files import UnansweredError
from explorer.tokenizer.pools import FOREGROUND

_COMMANDS = ("serve", "segment", "chat", "count", "check", "compare", "verify", "convert")
_OWN_OPTIONS = ("-h", "--help", "--version")


class _BadInput(click.ClickException):
    exit_code = 2


class _OurFault(click.ClickException):
    exit_code = 3

    def __init__(self, error: InternalError) -> None:
        super().__init__(f"{harmless(str(error))} --verbose prints the details.")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"explorer.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        FOREGROUND.start()  # the worker's imports then run alongside the command's own
        resolved = super().resolve_command(ctx, args)
        gc.freeze()  # or Python would go through every imported object before it exits
        return resolved

    def main(self, *args: Any, **options: Any) -> Any:
        # On Windows, Click would expand *, ~ and %NAME% in every argument, and so in the text.
        return super().main(*args, **options, windows_expand_args=False)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if len(args) > 1 and args[0] == "--verbose" and not args[1].startswith("-"):
            args = [args[1], "--verbose", *args[2:]]  # it is each command's option, but may stand first
        if args and args[0] in (*_COMMANDS, *_OWN_OPTIONS):
            return super().parse_args(ctx, args)
        if args and (meant := _mistyped_command(args[0])):
            raise _BadInput(harmless(f"There is no command {args[0]!r}. Did you mean `tokenizer-explorer {meant}`?"))
        return super().parse_args(ctx, ["serve", *args])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UnansweredError as error:
            raise _BadInput(
                harmless(str(ExplorerError(error.cause, HOW_TO_ANSWER[error.question], error.subject)))
            ) from None
        except ExplorerError as error:
            raise _BadInput(harmless(str(error))) from None
        except InternalError as error:
            raise _OurFault(error) from None
        except click.ClickException, click.Abort, click.exceptions.Exit, BrokenPipeError:
            raise
        except Exception as error:  # Python's own status would be 1, which `check` gives for a faulty tokenizer
            raise _OurFault(bug(type(error).__name__, traceback.format_exc())) from None


def _mistyped_command(word: str) -> str | None:
    """A word that is no file, and is nearly a command, would otherwise be looked for on the Hub."""
    if os.path.lexists(word) or not word.isalpha():
        return None
    spellings = {name: name for name in _COMMANDS} | {"help": "--help", "version": "--version"}
    return next((spellings[each] for each in get_close_matches(word.lower(), spellings, cutoff=0.7)), None)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tokenizer-explorer", prog_name="tokenizer-explorer")
def main() -> None:
    """See exactly what a model's tokenizer does to your text, and why.

    \b
    With no command, it opens the app:
      tokenizer-explorer [SOURCE ...] [--port N] [--host H] [--no-browser] [--verbose]

    A SOURCE is a model's folder or a zip of it; a tokenizer.json, SentencePiece, tiktoken, tekken, GGUF or vocab file;
    a Hugging Face name such as openai-community/gpt2; an OpenAI name such as gpt-4o; or a bundled one such as demo-bpe.
    """
