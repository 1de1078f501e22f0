"""Whether a text survives encoding and decoding, and if not, how it changes."""

from dataclasses import dataclass
from typing import NamedTuple

from explorer.display import Displayable


class DiffPart(NamedTuple):
    original: str
    decoded: str
    stage: str | None  # the stage at fault; None where the two agree


@dataclass(frozen=True)
class RoundTrip(Displayable, view="round_trip:round_trip_html"):
    diff: tuple[DiffPart, ...] = ()  # around the first difference; empty if decoding gives the text back
    clipped: bool = False  # whether the diff leaves out some of the text

    @property
    def exact(self) -> bool:
        return not self.diff

    @property
    def stages(self) -> list[str]:
        return list(dict.fromkeys(part.stage for part in self.diff if part.stage))
