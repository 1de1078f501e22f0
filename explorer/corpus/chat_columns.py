"""Which columns of a table make up a conversation, for a caller who wants conversations whole."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from explorer.corpus.batches import NO_TEXT, ChatDocument
from explorer.corpus.columns import candidates, column_list, matching, named
from explorer.corpus.conversations import ANSWER_KEYS, MESSAGE_KEYS, VARIABLES_KEY, is_saved_conversation, to_json
from explorer.corpus.errors import UnclearColumnError
from explorer.corpus.fields import Field, Keys, is_missing, is_pandas_column, items_of
from explorer.corpus.reading import Reading

PROMPT_AND_ANSWER = " + "  # joins their names, as in "prompt + completion"
_BESIDE = ("tools", "system", VARIABLES_KEY)
_CONTINUATIONS = (*ANSWER_KEYS, "chosen", "rejected")


class ChatColumns(NamedTuple):
    place: Keys  # the way to the records that have them; none if they are at the top
    sources: dict[str, str]  # for each key of a conversation, the column that holds it

    @property
    def name(self) -> str:
        return PROMPT_AND_ANSWER.join(".".join((*self.place, each)) for each in self.sources.values())

    @property
    def top_names(self) -> list[str]:
        """The columns to read, if they are there."""
        return list(self.place[:1] or [*self.sources.values(), *_BESIDE])

    def documents(self, records: Iterable[Any], reading: Reading) -> Iterator[str]:
        sources = {**dict(zip(_BESIDE, _BESIDE, strict=True)), **self.sources}
        main = next(iter(self.sources.values()))
        for record in records:
            for row in self._rows(record, self.place, main):
                if is_missing(row.get(main)):
                    reading.rows_without_column += 1
                    yield NO_TEXT
                else:
                    yield ChatDocument(to_json({key: row[name] for key, name in sources.items() if name in row}))

    def _rows(self, value: Any, keys: Keys, main: str) -> Iterator[Mapping[str, Any]]:
        if not main:  # each record is itself a list of messages
            yield {main: value}
        elif keys and isinstance(value, Mapping) and keys[0] in value:
            yield from self._rows(value[keys[0]], keys[1:], main)
        elif self.place and (items := items_of(value)) is not None:
            for item in items:
                yield from self._rows(item, keys, main)
        elif keys or not isinstance(value, Mapping):
            yield {}
        elif is_pandas_column(value.get(main)):
            columns = {name: cells for name, cells in value.items() if isinstance(cells, Mapping)}
            yield from ({name: cells.get(index) for name, cells in columns.items()} for index in value[main])
        else:
            yield {**dict.fromkeys(self.sources.values()), **value}


def chat_choices(columns: Sequence[Field]) -> list[ChatColumns]:
    """Each way in which the table holds conversations."""
    chats = [column for column in columns if _holds_messages(column)]
    choices = []
    for column in columns:
        *place, name = column.keys or ("",)
        siblings = {each.keys[-1]: each for each in columns if each.keys and each.keys[:-1] == tuple(place)}
        prompt = matching(siblings, "prompt")
        if prompt and name.lower() in _CONTINUATIONS and (column not in chats or siblings[prompt] in chats):
            choices.append(ChatColumns(tuple(place), {"prompt": prompt, "completion": name}))
        elif column in chats:
            choices.append(ChatColumns(tuple(place), {name if name in MESSAGE_KEYS else "messages": name}))
    prompts = {(each.place, each.sources.get("prompt")) for each in choices}
    return [each for each in choices if (each.place, each.sources.get("messages", "")) not in prompts]


def chosen_chat(columns: Sequence[Field], wanted: str | None) -> ChatColumns | None:
    """None where the table is to be read as text."""
    choices = {each.name: each for each in chat_choices(columns)}
    if wanted is not None:
        if name := matching(choices, wanted):
            return choices[name]
        if not (column := named(columns, wanted)) or not _holds_messages(column):
            return None
        *place, last = column.keys
        with_prompt = (each for each in choices.values() if each.name.endswith(PROMPT_AND_ANSWER + column.name))
        return next(with_prompt, ChatColumns(tuple(place), {"messages": last}))
    usual = [each for name, each in choices.items() if name.rpartition(".")[2] in MESSAGE_KEYS]
    found = usual or list(choices.values())
    if len(found) > 1:
        names = list(dict.fromkeys([*choices, *candidates(columns)]))
        raise UnclearColumnError("It holds several conversations a row.", f"Name one: {column_list(names)}.", names)
    return found[0] if found else None


def _holds_messages(column: Field) -> bool:
    return column.unit == "message" or 2 * sum(map(is_saved_conversation, column.values)) > len(column.values)
