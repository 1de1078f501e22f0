"""The options that say how to load a SOURCE."""

from collections.abc import Callable
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from explorer.tokenizer import patterns

if TYPE_CHECKING:
    from explorer.tokenizer.handle import Tokenizer

type Loader = Callable[[str], Tokenizer]
_NAMES = ", ".join(patterns.BY_NAME)
HOW_TO_ANSWER = {
    "regex": f"Give --regex the pattern that it was trained with, or one of the names {_NAMES}.",
    "lowercase": "Give --lowercase or --cased, or keep it together with its tokenizer_config.json.",
}


def source_options(command: Callable[..., None]) -> Callable[..., None]:
    """The command gets `load`, a function from a SOURCE to its Tokenizer."""

    @click.option(
        "--via",
        type=click.Choice(["file", "transformers"]),
        default="file",
        help="With transformers, take the pipeline that AutoTokenizer builds.",
    )
    @click.option(
        "--regex",
        metavar="REGEX",
        help=f"For a tiktoken file or vocab.json that we do not know: a pattern, or one of {_NAMES}.",
    )
    @click.option("--lowercase/--cased", default=None, help="For a vocab.txt that we do not know.")
    @wraps(command)
    def with_loader(via: Any, regex: str | None, lowercase: bool | None, **others: object) -> None:
        from explorer.tokenizer.loading import load  # only once the worker has been started

        command(load=partial(load, via=via, regex=regex, lowercase=lowercase), **others)

    return with_loader
