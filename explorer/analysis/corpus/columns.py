"""Which column of a table holds the text."""

from collections.abc import Iterable

from explorer.errors import ExplorerError

USUAL_NAMES = ("text", "content", "document", "sentence", "body")
_MOST_LISTED = 12


def matching(names: Iterable[str], wanted: str | None) -> str | None:
    """The column that is asked for, or else one with a usual name. Case and padding do not matter."""
    names = list(names)
    if wanted in names:
        return wanted
    plain = {name.strip().casefold(): name for name in reversed(names)}
    choices = USUAL_NAMES if wanted is None else [wanted.strip().casefold()]
    return next((plain[choice] for choice in choices if choice in plain), None)


def choose(names: list[str], wanted: str | None) -> str:
    """Of the columns that hold text: the one asked for, one with a usual name, or the only one."""
    found = names[0] if wanted is None and len(names) == 1 else matching(names, wanted)
    if found is None:
        raise no_such_column(names, wanted)
    return found


def no_such_column(names: list[str], wanted: str | None) -> ExplorerError:
    if not names:
        return ExplorerError("None of its columns holds plain text. Export the text as a column of its own.")
    listed = ", ".join(repr(name[:40]) for name in names[:_MOST_LISTED]) + ", …" * (len(names) > _MOST_LISTED)
    problem = "Name the column that holds the text" if wanted is None else f"It has no text column {wanted!r}"
    return ExplorerError(f"{problem}. Its columns are: {listed}.")


def likeliest_first(rows: Iterable[Iterable[tuple[str, object]]]) -> list[str]:
    """The columns that hold text in some of these rows: one with a usual name, then those with the most text."""
    sizes: dict[str, int] = {}
    for row in rows:
        for name, value in row:
            if isinstance(value, str):
                sizes[name] = sizes.get(name, 0) + len(value)
    usual = matching(sizes, None)
    return sorted(sizes, key=lambda name: (name != usual, -sizes[name]))
