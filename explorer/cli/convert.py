"""`tokenizer-explorer convert`: any format as a tokenizer.json, or as a folder for transformers."""

import click

from explorer.analysis.verification.result import verify
from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import json_option, print_json, print_lines, verbose_option
from explorer.cli.verify import report_lines, verification_record
from explorer.paths import user_path
from explorer.terminal import harmless
from explorer.tokenizer.loading import load as load_copy


@click.command("convert")
@click.argument("source")
@click.argument("target")
@source_options
@json_option
@verbose_option
def command(load: Loader, source: str, target: str, as_json: bool) -> None:
    """Write SOURCE as a tokenizer.json, and verify the copy against it.

    A TARGET that ends in .json gets that file alone. Any other is a folder, or a .zip, with the config and the chat
    template too. No existing file is replaced by another.

    \b
    Examples:
      tokenizer-explorer convert tokenizer.model tokenizer.json
      tokenizer-explorer convert model.gguf my-tokenizer
    """
    tokenizer = load(source)
    tokenizer.save(target)
    result = verify(tokenizer, load_copy(user_path(target), "the copy"))
    if as_json:
        print_json({"wrote": target} | verification_record(result))
    else:
        print_lines([harmless(f"Wrote {target}"), *report_lines(result)])
