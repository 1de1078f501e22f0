"""A count's figures as plain phrases, which the page and the command share."""

from explorer.analysis.dataset.result import Count
from explorer.views.tables import number
from explorer.wording import counted


def total_phrases(count: Count) -> list[str]:
    figures, rejected = count.figures, len(count.rejections)
    phrases = [counted(count.total, "token"), counted(len(count) - rejected, "row")]
    for name, words in (("trained_tokens", "trained"), ("template_tokens", "from the template")):
        if isinstance(part := figures[name], int):
            phrases.append(f"{part:,} {words} ({number(part / max(count.total, 1), 'share')})")
    return [*phrases, f"{rejected:,} more rejected"] if rejected else phrases


def length_figures(count: Count) -> dict[str, str]:
    names = {"median": "median", "p95": "p95", "p99": "p99", "max": "maximum"}
    values = {words: count.figures[name] for name, words in names.items()}
    return {words: f"{value:,.1f}".removesuffix(".0") for words, value in values.items() if value is not None}


def cutoff_phrases(count: Count) -> list[str]:
    if not (cutoff := count.cutoff) or not (rows := len(count.lengths.tokens)):
        return []
    phrases = [
        f"{counted(cutoff.rows_cut, 'row')} cut ({number(cutoff.rows_cut / rows, 'share')})",
        f"{counted(cutoff.tokens_lost, 'token')} lost ({number(cutoff.tokens_lost / max(count.total, 1), 'share')})",
    ]
    if cutoff.answers_cut is not None and cutoff.rows_untrained is not None:
        phrases.append(f"{cutoff.answers_cut:,} with an answer cut off")
        phrases.append(f"{cutoff.rows_untrained:,} with nothing to train on")
    return [*phrases, f"{number(cutoff.padding_share, 'share')} padding"]


def row_names(count: Count, located: list[tuple[str, int]]) -> list[str]:
    """A source file is one row, which needs no number."""
    if len(count.file_starts) == 1:
        return [str(row) for _, row in located]
    return [file if count.read.units == ["file"] else f"{file}:{row}" for file, row in located]
