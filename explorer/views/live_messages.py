"""What the browser may send to a live view. Anything else is refused here."""

from dataclasses import dataclass
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError
from explorer.views.options import Options


@dataclass(frozen=True)
class Update:
    """Sent at each key press, scroll or change of options."""

    edit: tuple[int, int | None, str] | None  # replace text[start:end], in code points; an end of None is the end
    tokenizers: list[str]
    position: int  # the place in the text to paint around
    step: int  # 1 or -1 moves on to the next or previous disagreement
    rows: int
    columns: int
    options: Options
    is_bare: bool  # whether the view leaves out all but the text's own tokens
    is_too_long: bool  # whether the box holds more than it may send

    @classmethod
    def parse(cls, message: dict[str, Any]) -> Update:
        edit = message.get("edit")
        return cls(
            edit=None if edit is None else (int(edit[0]), None if edit[1] is None else int(edit[1]), str(edit[2])),
            tokenizers=[str(key) for key in message["tokenizers"][: limits.COMPARED_TOKENIZERS]],
            position=max(int(message["position"]), 0),
            step=int(message.get("step", 0)),
            rows=min(max(int(message["rows"]), 1), 60),
            columns=min(max(int(message["columns"]), 10), 300),
            options=Options.parse(message["options"]),
            is_bare=bool(message.get("bare")),
            is_too_long=bool(message.get("tooLong")),
        )


@dataclass(frozen=True)
class Question:
    """About the tokens that one panel shows now."""

    ask: str
    panel: int
    key: int  # for "detail", the first token and how many
    count: int


def parse(message: Any) -> Update | Question:
    try:
        if message["ask"] == "update":
            return Update.parse(message)
        if message["ask"] in ("detail", "roundTrip", "ids", "csv", "json"):
            return Question(message["ask"], *(int(message.get(name, 0)) for name in ("panel", "key", "count")))
    except KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError:
        raise not_understood() from None
    raise not_understood()


def not_understood() -> ExplorerError:
    return ExplorerError("The page sent something that the server does not understand.", "Reload it.")
