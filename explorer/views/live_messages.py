"""What the browser may send to a live view. Anything else is refused here."""

from collections.abc import Mapping
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from explorer import limits
from explorer.errors import ExplorerError
from explorer.views.options import Options

_Place = Annotated[int, Meta(ge=0)]


class Viewport(Struct):
    """How much text fits in a token view."""

    rows: int
    columns: int

    def __post_init__(self) -> None:
        self.rows, self.columns = min(max(self.rows, 1), 60), min(max(self.columns, 10), 300)


class Update(Viewport, rename="camel"):
    """Sent at each key press, scroll or change of options."""

    tokenizers: list[str]
    position: int  # the place in the text to paint around
    options: Options
    edit: tuple[_Place, _Place | None, str] | None = None  # replace text[start:end]; an end of None is the end
    step: int = 0  # 1 or -1 moves on to the next or previous disagreement
    bare: bool = False  # whether the view leaves out all but the text's own tokens
    too_long: bool = False  # whether the box holds more than it may send

    def __post_init__(self) -> None:
        self.tokenizers, self.position = self.tokenizers[: limits.COMPARED_TOKENIZERS], max(self.position, 0)
        super().__post_init__()


class Question(Struct):
    """About the tokens that one panel shows now."""

    ask: Literal["detail", "roundTrip", "caveats", "ids", "csv", "json"]
    panel: int = 0
    key: int = 0  # for "detail", the first token and how many
    count: int = 0


def converted[U, Q](message: Mapping[str, object], update: type[U], question: type[Q]) -> U | Q:
    try:
        is_update = message.get("ask") == "update"
        return msgspec.convert(message, update) if is_update else msgspec.convert(message, question)
    except msgspec.ValidationError, AttributeError:
        raise not_understood() from None


def not_understood() -> ExplorerError:
    return ExplorerError("The page sent something that the server does not understand.", "Reload it.")
