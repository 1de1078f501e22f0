"""The account of what was read from a corpus, and what was not."""

from dataclasses import dataclass, field

from explorer.wording import counted, listed

SAMPLES = ("prose", "code", "json", "numbers")
CHAT_SAMPLE = "chats"
CONVERSATION = "conversation"


@dataclass
class Reading:
    """It fills in as the corpus streams by."""

    files: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)  # one, unless the files differ
    # What a document is: a "line", "file", "row", "message", "item" or "conversation".
    units: list[str] = field(default_factory=list)
    documents: int = 0  # without the empty ones
    skipped_files: dict[str, str] = field(default_factory=dict)  # a file's or folder's name -> why
    rows_without_column: int = 0
    header_lines: int = 0  # titles above a table's header, and repeats of the header

    def note(self, unit: str, column: str | None = None) -> None:
        if unit not in self.units:
            self.units.append(unit)
        if column is not None and column not in self.columns:
            self.columns.append(column)

    def __str__(self) -> str:
        read = f"Read {counted(self.documents, 'document')}"
        if self.units:
            read += f", one per {' or '.join(self.units)},"
        places = []
        if self.columns:
            places.append(f"column {listed([repr(column) for column in self.columns])}")
        if len(self.files) > 1:
            places.append(f"{len(self.files):,} files ({listed(self.files)})")
        elif self.files:
            places.append(self.files[0])
        sentence = f"{read} from {' of '.join(places)}." if places else f"{read.rstrip(',')}."
        return f"{sentence} {self.skipped}".rstrip()

    @property
    def is_worth_telling(self) -> bool:
        """Not for a bundled sample or a plain list of texts, of which the count of documents says it all."""
        return bool(self.columns or self.skipped or any(name not in SAMPLES for name in self.files))

    @property
    def skipped(self) -> str:
        """A sentence, or nothing if nothing was skipped."""
        parts = []
        if self.rows_without_column:
            parts.append(f"{counted(self.rows_without_column, 'row')} without text in the column")
        if self.header_lines:
            parts.append(f"{counted(self.header_lines, 'line')} of titles or repeated headers")
        for reason in dict.fromkeys(self.skipped_files.values()):
            names = [name for name, why in self.skipped_files.items() if why == reason]
            parts.append(f"{listed(names)} ({reason})")
        return f"Skipped: {'; '.join(parts)}." if parts else ""
