"""One tokenizer's side of a comparison. Its tokens stay in the worker until some are asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.analysis.overlap.records import Lexicon
from explorer.analysis.overlap.worker.lexicon import piece_digests
from explorer.analysis.tables import DataFrame
from explorer.analysis.vocabulary.worker.columns import pack
from explorer.arrays import Bools, Ints
from explorer.tokenizer.handle import Tokenizer


@dataclass(frozen=True, eq=False)
class Side:
    tokenizer: Tokenizer
    lexicon: Lexicon

    @property
    def name(self) -> str:
        return self.tokenizer.name

    @property
    def size(self) -> int:
        return len(self.lexicon.ids)

    @cached_property
    def pieces(self) -> Ints:
        """A digest of each token as the file spells it."""
        return self.tokenizer.run(piece_digests)

    def tokens(self, rows: Ints) -> DataFrame:
        return self.tokenizer.run(pack, rows).to_frame()[["text", "script", "id", "piece"]]

    def in_script(self, script: str | None) -> Bools:
        """For each row, whether it is in this script. None stands for any."""
        return np.array([script in (name, None) for name in self.lexicon.script_names])[self.lexicon.scripts]

    def script_counts(self, rows: Ints) -> dict[str, int]:
        counts = np.bincount(self.lexicon.scripts[rows]).tolist()
        return {name: count for name, count in zip(self.lexicon.script_names, counts, strict=False) if count}


def paired(first: DataFrame, second: DataFrame, first_name: str, second_name: str) -> DataFrame:
    """Two tables of tokens side by side, row for row."""
    first_own = first[["id", "piece"]].add_prefix(f"{first_name}_")
    return first[["text", "script"]].join([first_own, second[["id", "piece"]].add_prefix(f"{second_name}_")])
