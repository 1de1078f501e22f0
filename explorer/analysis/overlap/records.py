"""What workers report of a tokenizer, for it to be compared with another."""

from typing import Literal, NamedTuple

import numpy as np

from explorer.arrays import Bools, Ints

Marks = Literal["starts", "ends", "nothing"]  # which edge of a word the pieces show


class Lexicon(NamedTuple):
    """Columns with the rows of the token table."""

    ids: Ints
    texts: Ints  # a digest of each token's bytes, without the mark
    marked: Bools
    is_fallback: Bools
    is_ordinary: Bools  # neither special nor added
    is_basic: Bools  # a special token or a single character, of which every vocabulary starts with hundreds
    scripts: Ints  # positions in `script_names`
    script_names: list[str]
    marks: Marks

    @property
    def meanings(self) -> Ints:
        """Equal for `Ġthe`, `▁the` and WordPiece's `the`, and for `ing` and `##ing`."""
        return np.where(self.marked, ~self.texts, self.texts)


# A plain tuple, which crosses between processes faster. A change is "added", "removed" or "moved".
MergeChange = tuple[str, str, str, int | None, int | None]
MERGE_CHANGE_COLUMNS = ("change", "left", "right", "old_rank", "new_rank")


class SettingChange(NamedTuple):
    setting: str
    old: str
    new: str
