"""Which column of a table holds the text. Where that is not clear, the user is asked."""

from collections.abc import Iterable, Sequence
from itertools import product

from explorer.corpus.column_kinds import USUAL_NAMES, Holds, holds, may_be_labels, values_hold
from explorer.corpus.errors import NO_COLUMN, NoTextError, UnclearColumnError
from explorer.corpus.fields import Field

_MOST_LISTED = 12


def matching(names: Iterable[str], wanted: str) -> str | None:
    """Case and padding do not matter."""
    names = list(names)
    if wanted in names:
        return wanted
    return next((name for name in names if name.strip().casefold() == wanted.strip().casefold()), None)


def named(columns: Sequence[Field], wanted: str) -> Field | None:
    by_name = {column.name: column for column in reversed(columns)}
    name = matching(by_name, wanted)
    return None if name is None else by_name[name]


def clear_choice(columns: Sequence[Field]) -> Field:
    """One with a usual name, the only conversation, or the only one that holds text."""
    if not columns:
        raise NoTextError("None of its columns holds text.", reason="no text column")
    texts = [column for column in columns if holds(column) == Holds.TEXT]
    if usual := _usual(columns, has_texts=bool(texts)):
        return usual
    found = [column for column in texts if column.unit == "message"] or texts
    if len(found) == 1 and not _has_sibling(found[0], columns) and not may_be_labels(found[0]):
        return found[0]
    first, *others = columns
    if not others and (not first.keys or (holds(first) == Holds.WORDS and first.unit == "row")):
        return first
    raise which_column(columns)


def _usual(columns: Sequence[Field], has_texts: bool) -> Field | None:
    """At the top, or in the one list of records that a file such as {"data": […]} wraps."""
    listed_in = {column.keys[0] for column in columns if column.unit == "item" and len(column.keys) == 2}
    has_text_at_top = any(len(column.keys) == 1 and holds(column) == Holds.TEXT for column in columns)
    prefixes = ["", f"{listed_in.pop()}."] if len(listed_in) == 1 and not has_text_at_top else [""]
    for prefix, name in product(prefixes, USUAL_NAMES):
        column = named(columns, prefix + name)
        most = Holds.TEXT if prefix else Holds.WORDS
        if column and (values_hold(column.values) <= most or (name == "text" and not has_texts)):
            return column
    return None


def _has_sibling(column: Field, columns: Sequence[Field]) -> bool:
    """As `translation.en` has in `translation.de`, however little the sample shows of that."""
    siblings = (other for other in columns if other is not column and other.keys[:-1] == column.keys[:-1])
    return len(column.keys) > 1 and any(holds(other) != Holds.OTHER for other in siblings)


def candidates(columns: Sequence[Field]) -> list[str]:
    """The likeliest first."""
    ranked = sorted(columns, key=lambda column: (holds(column), -sum(map(len, column.values))))
    return list(dict.fromkeys(column.name for column in ranked if column.keys))


def which_column(columns: Sequence[Field]) -> UnclearColumnError:
    names = candidates(columns)
    has_text = any(holds(column) <= Holds.WORDS for column in columns)
    cause = "It is not clear where its text is." if has_text else "No column looks like text."
    return UnclearColumnError(cause, f"Name the column that holds the text: {column_list(names)}.", names, has_text)


def no_such_column(columns: Sequence[Field], wanted: str) -> NoTextError:
    names = candidates(columns)
    others = f"Its columns are: {column_list(names)}." if names else "It has no columns of text."
    return NoTextError(f"It has no text in a column {wanted!r}.", others, reason=NO_COLUMN)


def column_list(names: Sequence[str]) -> str:
    shown = [repr(name[:60]) for name in names[:_MOST_LISTED]]
    return ", ".join(shown if len(names) <= _MOST_LISTED else [*shown, "…"])
