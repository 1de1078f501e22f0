"""`tokenizer-explorer chat`: a conversation as the text and tokens that a model gets."""

import sys

import click

from explorer.analysis.chat.formats import chat_format
from explorer.analysis.chat.result import COLUMNS, Chat, chat_from_json
from explorer.analysis.segmentation.cells import cells
from explorer.cli.corpora import column_hint
from explorer.cli.findings import finding_lines
from explorer.cli.segment import on_one_line
from explorer.cli.sources import Loader, source_options
from explorer.cli.templates import fails, read_json, template_hint, template_options
from explorer.cli.terminal import json_option, print_json, verbose_option
from explorer.corpus.batches import ChatDocument
from explorer.corpus.conversations import Schemas, read_conversation, to_json
from explorer.corpus.options import ReadOptions
from explorer.corpus.rows import document_at
from explorer.corpus.sources import Paths, corpora
from explorer.errors import ExplorerError
from explorer.terminal import harmless
from explorer.tokenizer.pools import TEMPLATES
from explorer.views import palette
from explorer.views.cell_markup import colours
from explorer.views.chat.exports import chat_record
from explorer.views.chat.tokens import figure_phrases, mask_basis, turn_name

_GREYS = [palette.THEMED[name][0] for name in ("template-even", "template-odd")]
_PIPED = ("id", "piece", "start", "end", "message", "role", "from_template", "trained")


@click.command("chat")
@click.argument("source")
@click.argument("conversation", required=False)
@click.option("-m", "--message", "messages", metavar="ROLE TEXT", nargs=2, multiple=True, help="Can be repeated.")
@click.option("--row", type=click.IntRange(1), help="Take this row of a dataset, counted from 1.")
@click.option("--column", metavar="NAME", help="With --row, the dataset's column.")
@click.option("-g", "--generation-prompt", is_flag=True, help="End with the header of the assistant's next turn.")
@click.option("--text", "as_text", is_flag=True, help="Print only the rendered text.")
@template_options
@source_options
@json_option
@verbose_option
def command(
    load: Loader,
    source: str,
    conversation: str | None,
    messages: tuple[tuple[str, str], ...],
    row: int | None,
    column: str | None,
    generation_prompt: bool,
    as_text: bool,
    template: str | None,
    tools: Schemas | None,
    variables: dict[str, object],
    fail_on: set[str],
    as_json: bool,
) -> None:
    """Put a conversation through a model's chat template.

    CONVERSATION is a JSON file, JSON itself, or - for standard input. A terminal gets the tokens in colour, with those
    that are trained on underlined. A pipe gets one token a line: id, piece, start, end, message, role, from_template
    and trained, with tabs between. Figures and findings go to standard error.

    \b
    Examples:
      tokenizer-explorer chat demo-chat -m user Hello -m assistant "Hi there"
      tokenizer-explorer chat my-model messages.json -g --var enable_thinking=false --text
      tokenizer-explorer chat my-model train.jsonl --row 17
    """
    if (conversation is not None and messages) or (conversation is None and not messages and sys.stdin.isatty()):
        raise click.UsageError("Give either a conversation or -m ROLE TEXT.")
    TEMPLATES.start()
    typed = to_json([{"role": role, "content": content} for role, content in messages])
    given = read_conversation(typed if messages else _conversation_text(conversation or "-", row, column))
    text = given.as_json_with(tools, variables, generation_prompt)
    tokenizer = load(source)
    with template_hint():
        chat = chat_from_json(tokenizer, chat_format(tokenizer, template), text)
    if as_json:
        print_json(chat_record(chat))
    else:
        _print(chat, as_text)
    about_data = [each for each in chat.findings if each not in chat.examined.findings]
    sys.exit(int(fails(fail_on, chat.findings, about_data)))


def _conversation_text(given: str, row: int | None, column: str | None) -> str:
    if row is None:
        return given if given.lstrip().startswith(("[", "{")) else read_json(given)
    with column_hint():
        [corpus] = corpora(Paths([given]), ReadOptions(column, by_file=False, wants_chats=True))
        document = document_at(corpus, row)
    if not isinstance(document, ChatDocument):
        raise ExplorerError(f"Row {row:,} is a text, and not a conversation.", subject=corpus.name)
    return document


def _print(chat: Chat, as_text: bool) -> None:
    if not sys.stdout.isatty():
        records = (dict(zip(COLUMNS, row, strict=True)) for row in ([] if as_text else chat.rows()))
        lines = ("\t".join(_cell(record[name]) for name in _PIPED) + "\n" for record in records)
        sys.stdout.buffer.write((chat.text if as_text else "".join(lines)).encode())
    elif as_text:
        click.echo(harmless(chat.text))
    else:
        _print_in_colour(chat)
    sys.stdout.flush()
    for note in filter(None, [] if as_text else [", ".join(figure_phrases(chat)), mask_basis(chat), chat.caveat]):
        click.echo(harmless(note), err=True)
    for finding in chat.findings:
        click.echo("\n".join(["", *finding_lines(finding)[:-1]]), err=True)


def _cell(value: object) -> str:
    if isinstance(value, int):
        return str(int(value))  # 1 or 0 for a flag
    return "" if value is None else on_one_line(str(value))


def _print_in_colour(chat: Chat) -> None:
    from rich.console import Console
    from rich.text import Text

    rendered, turns, line, last_turn = chat.rendered, chat.rendered.rendering.turns, Text(), None
    found = cells(chat.text, chat.segmentation.alignment, 0, len(chat.text))
    for cell, colour in zip(found, colours(found), strict=True):
        shown = harmless(chat.text[cell.start : cell.end]).replace("\n", "↵\n") or "▁"
        if cell.lost or not cell.tokens:
            line.append(shown, "bold red strike" if cell.lost else "dim strike")
            continue
        if turns and (turn := turns[rendered.turn_of_token[cell.first]]) != last_turn:
            opening = "" if not line or line.plain.endswith("\n") else "\n"
            line.append(f"{opening}{harmless(turn_name(turn))}\n", "dim")
            last_turn = turn
        is_own = rendered.marks.from_message[cell.first] or not turns
        paper = palette.LIGHT_TOKENS[colour] if is_own else _GREYS[cell.first % 2]
        ink = "bold red" if rendered.marks.typed_special[cell.first] else palette.LIGHT_INK
        line.append(shown, f"{ink} on {paper}{' underline' if rendered.marks.trained[cell.first] else ''}")
    Console(highlight=False, markup=False, soft_wrap=True).print(line)
