"""`tokenizer-explorer segment`: a text as tokens."""

import os
import sys
from functools import cache
from typing import TYPE_CHECKING

import click

from explorer import limits
from explorer.analysis.segmentation.cells import cells
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.text import too_long
from explorer.cli.sources import Loader, source_options
from explorer.cli.terminal import json_option, print_json, verbose_option
from explorer.errors import ExplorerError
from explorer.terminal import harmless
from explorer.tokenizer.pieces import Kind
from explorer.views import palette
from explorer.views.captions import loss_note, unseen_notes
from explorer.views.cell_markup import colours
from explorer.views.exports import segmentation_record
from explorer.views.marks import label
from explorer.wording import counted

if TYPE_CHECKING:
    from rich.text import Text

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@click.command("segment")
@click.argument("source")
@click.argument("text", required=False)
@click.option("--template/--no-template", default=True, show_default=True, help="Add the post-processor's tokens.")
@click.option("--plain-specials", is_flag=True, help="Treat special tokens in the text as plain text.")
@click.option(
    "--cross-check/--no-cross-check",
    default=True,
    help="Say so where transformers, or the file's own library, gives other ids.  [default: on]",
)
@source_options
@json_option
@verbose_option
def command(
    load: Loader, source: str, text: str | None, template: bool, plain_specials: bool, cross_check: bool, as_json: bool
) -> None:
    """Split TEXT, or standard input, into tokens.

    A terminal gets the text in colour. A pipe gets one token a line: id, piece, start, end and kind, with tabs
    between. Lost, unknown and removed characters, and other libraries' objections, are reported on standard error.

    \b
    Examples:
      tokenizer-explorer segment demo-bpe "Hello world"
      tokenizer-explorer segment tokenizer.json --json < story.txt
    """
    tokenizer = load(source)
    result = segment(tokenizer, read_text(text), template, plain_specials=plain_specials)
    if as_json:
        caveats = [each._asdict() for each in result.caveats] if cross_check else None
        print_json(segmentation_record(result, result.rows()) | {"caveats": caveats})
    elif sys.stdout.isatty():
        _print_in_colour(result)
    else:
        shown, rows = cache(on_one_line), result.plain_rows()
        lines = [f"{key}\t{shown(piece)}\t{start}\t{end}\t{kind}\n" for key, piece, _, start, end, kind, _, _ in rows]
        sys.stdout.buffer.write("".join(lines).encode())
    for note in filter(None, [loss_note(result), *unseen_notes(result)]):
        click.echo(harmless(note), err=True)
    if cross_check:
        print_caveats(result)


def print_caveats(segmentation: Segmentation, heading: str = "") -> None:
    sys.stdout.flush()  # the tokens do not wait for transformers
    for caveat in segmentation.caveats:
        way = (
            " --via transformers shows its tokens."
            if caveat.library == "transformers" and caveat.ids is not None
            else ""
        )
        click.echo(harmless(f"{heading}{caveat.message}{way}"), err=True)


def read_text(argument: str | None) -> str:
    """The argument, or standard input if there is none. Line ends stay as they are."""
    if argument is not None and argument != "-":
        if os.path.isfile(argument):  # noqa: PTH113 - Path.is_file raises on a long text
            note = f"The text is the name {argument!r}, and not what that file holds. For that, give: - < {argument}"
            click.echo(harmless(note), err=True)
        return argument
    if argument is None and sys.stdin.isatty():
        raise click.UsageError("Give a text, or pipe one in.")
    data = sys.stdin.buffer.read(4 * limits.TEXT_CHARS + 1)
    if len(data) > 4 * limits.TEXT_CHARS:
        raise too_long()
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise ExplorerError(f"Byte {error.start + 1:,} of the input is not UTF-8.", "Save the text as UTF-8.") from None


def on_one_line(piece: str) -> str:
    return harmless(piece).replace("\n", "\\n").replace("\t", "\\t")


def tokens_line(segmentation: Segmentation) -> "Text":
    """The text in its tokens' colours. A raised number follows a character that takes several tokens."""
    from rich.text import Text  # a pipe does without it

    line, text, alignment = Text(), segmentation.text, segmentation.alignment
    for slot in segmentation.template:
        if slot.sequence is None:
            line.append(label(segmentation.tokenizer.outline.frame_pieces[slot.id].raw), "dim reverse")
            continue
        found = cells(text, alignment, 0, len(text))
        for cell, colour in zip(found, colours(found), strict=True):
            shown = harmless(text[cell.start : cell.end]).replace("\n", "↵\n")
            if cell.lost or not cell.tokens:
                line.append(shown, "bold red strike" if cell.lost else "dim strike")
                continue
            unknown = " red underline" if alignment.kinds[cell.first] == Kind.UNKNOWN else ""
            line.append(shown or "▁", f"{palette.LIGHT_INK} on {palette.LIGHT_TOKENS[colour]}{unknown}")
            if cell.tokens > 1:
                line.append(str(cell.tokens).translate(_SUPERSCRIPTS), "dim")
    return line


def _print_in_colour(segmentation: Segmentation) -> None:
    from rich.console import Console

    console = Console(highlight=False, markup=False, soft_wrap=True)
    console.print(tokens_line(segmentation))
    console.print(str(segmentation.ids), style="dim")
    console.print(f"{counted(segmentation.count, 'token')}, {counted(len(segmentation.text), 'character')}")
