"""A dataset's findings, each with its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from explorer.analysis.chat.findings import sanitizing_note
from explorer.analysis.chat.problems import PROBLEMS
from explorer.analysis.dataset.ledger import Noted
from explorer.analysis.dataset.lengths import Cutoff
from explorer.analysis.health.finding import Finding
from explorer.arrays import Ints, concatenated
from explorer.tokenizer.handle import Tokenizer
from explorer.wording import counted, quoted


@dataclass(frozen=True, eq=False)
class RowFinding(Finding):
    """One about the template alone has no rows."""

    places: Ints = field(default_factory=lambda: concatenated([]), repr=False)  # in `Count.rows`, from 0
    row_numbers: Ints = field(default_factory=lambda: concatenated([]), repr=False)

    @property
    def rows(self) -> list[int]:
        """Each one's number in its file."""
        numbers: list[int] = self.row_numbers.tolist()
        return numbers

    def has(self, place: int) -> bool:
        return bool(self.places[self.places.searchsorted(place) :][:1].tolist() == [place])


def row_finding(code: str, noted: Noted, row_numbers: Ints, tokenizer: Tokenizer) -> RowFinding:
    (severity, consequence, remedy), places = PROBLEMS[code], noted.places
    rows = counted(len(places), "row")
    if noted.culprits:
        sentence = f"{rows} {'holds' if len(places) == 1 else 'hold'} {quoted(noted.culprits)}."
        sentence += sanitizing_note(tokenizer) if code == "special-in-message" else ""
    else:
        sentence = f"{rows}{'' if len(places) == 1 else ', of which this is the first'}: {noted.sentence}"
    message, token_ids = f"{sentence} {consequence}", tuple(noted.token_ids)
    return RowFinding(
        code, severity, message, remedy, token_ids, noted.example, places=places, row_numbers=row_numbers[places]
    )


def too_long(cutoff: Cutoff, places: Ints, row_numbers: Ints) -> Iterator[RowFinding]:
    if not cutoff.rows_cut:
        return
    message = (
        f"{counted(cutoff.rows_cut, 'row has', 'rows have')} more than {counted(cutoff.max_length, 'token')}. "
        f"Cutting there loses {counted(cutoff.tokens_lost, 'token')}"
    )
    if cutoff.answers_cut:
        message += f", and in {counted(cutoff.answers_cut, 'row')} the end of an answer with its stop token"
    remedy = "Raise the maximum length, or split or remove those rows."
    yield RowFinding("too-long", "warning", f"{message}.", remedy, places=places, row_numbers=row_numbers[places])
