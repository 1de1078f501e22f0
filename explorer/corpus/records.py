"""Documents from one field of each record, whether the records come from JSON, Arrow or a Python object."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from explorer.corpus.batches import NO_TEXT, SameRow
from explorer.corpus.chat_columns import ChatColumns, chat_choices, chosen_chat
from explorer.corpus.columns import candidates, clear_choice, named, no_such_column
from explorer.corpus.fields import SAMPLE_ROWS, Field, Keys, fields_of, texts_at
from explorer.corpus.reading import CONVERSATION, Reading
from explorer.errors import about


@dataclass
class Request:
    """What a reader is asked for, and where it gives its account."""

    column: str | None
    reading: Reading
    wants_chats: bool = False  # whether a conversation is one document, rather than one a message
    offered: list[str] = field(default_factory=list)  # the columns that the reader found, for the app's menu

    def choose_chat(self, columns: Sequence[Field]) -> ChatColumns | None:
        chosen = chosen_chat(columns, self.column) if self.wants_chats else None
        if chosen:
            self._offer(columns)
            self.reading.note(CONVERSATION, chosen.name or None)
        return chosen

    def _offer(self, columns: Sequence[Field]) -> None:
        chats = [each.name for each in chat_choices(columns) if each.name] if self.wants_chats else []
        self.offered = list(dict.fromkeys([*chats, *candidates(columns)]))

    def choose(self, columns: Sequence[Field]) -> Field:
        """A named column that the sample lacks may yet turn up in later records."""
        self._offer(columns)
        if self.column is None or [column.keys for column in columns] == [()]:
            chosen = clear_choice(columns)
        else:
            chosen = named(columns, self.column) or Field(tuple(self.column.split(".")))
        self.reading.note(chosen.unit, chosen.name or None)
        return chosen


def record_documents(records: Iterable[Any], request: Request) -> Iterator[str]:
    remaining = iter(records)
    if sample := list(islice(remaining, SAMPLE_ROWS)):
        columns = fields_of(sample, may_be_column=len(sample) == 1)
        if chat := request.choose_chat(columns):
            yield from chat.documents(chain(sample, remaining), request.reading)
            return
        chosen = request.choose(columns)
        yield from documents_at(chain(sample, remaining), chosen.keys, chosen, columns, request.reading)


def documents_at(
    values: Iterable[Any], keys: Keys, chosen: Field, columns: Sequence[Field], reading: Reading
) -> Iterator[str]:
    """`keys` lead from each of `values` to the chosen field."""
    has_text, only_key = False, keys[0] if len(keys) == 1 else None
    for number, value in enumerate(values, 1):
        plain = value.get(only_key) if type(value) is dict else None if keys else value
        if type(plain) is str and plain:  # nearly every record, so it is worth the short cut
            has_text = True
            yield plain
            continue
        with about(f"Row {number:,}, {chosen.name!r}" if chosen.keys else f"Row {number:,}"):
            texts = [text for text in texts_at(value, keys) if text]
        has_text |= bool(texts)
        if not texts:
            reading.rows_without_column += 1
        yield texts[0] if texts else NO_TEXT
        yield from map(SameRow, texts[1:])
    if not has_text and chosen not in columns:
        raise no_such_column(columns, chosen.name)
