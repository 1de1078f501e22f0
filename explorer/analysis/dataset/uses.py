"""How often each token of the vocabulary is used in a dataset."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.analysis.dataset.worker.vocabulary import all_ids, all_pieces, entries_of
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.vocabulary.records import VocabularyEntry
from explorer.arrays import Ints
from explorer.tokenizer.handle import Tokenizer

RARE_USES = 5
_MOST_SHOWN = 24


class UseGroup(NamedTuple):
    ids: Ints  # of all in the group
    shown: list[tuple[VocabularyEntry, int]]  # the first few, with their uses


@dataclass(frozen=True, eq=False)
class TokenUses:
    tokenizer: Tokenizer
    seen_ids: Ints  # sorted
    seen_uses: Ints

    def _uses_of(self, ids: Ints) -> Ints:
        uses = np.zeros(len(ids), np.int64)
        is_seen = np.isin(ids, self.seen_ids)
        uses[is_seen] = self.seen_uses[self.seen_ids.searchsorted(ids[is_seen])]
        return uses

    @cached_property
    def table(self) -> DataFrame:
        ids, (pieces, texts) = self.tokenizer.run(all_ids), self.tokenizer.run(all_pieces)
        table = data_frame({"id": ids, "piece": pieces, "text": texts, "uses": self._uses_of(ids)})
        return table.sort_values("uses", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def groups(self) -> dict[str, UseGroup]:
        """The "commonest"; those that are "rare", with at most `RARE_USES`; and those that are "never" used."""
        ids = np.unique(self.tokenizer.run(all_ids))
        uses = self._uses_of(ids)
        by_use = np.argsort(-uses, kind="stable")
        rare = np.flatnonzero((uses > 0) & (uses <= RARE_USES))
        groups = {
            "commonest": by_use[uses[by_use] > 0],
            "rare": rare[np.argsort(uses[rare], kind="stable")],
            "never": np.flatnonzero(uses == 0),
        }

        def group(places: Ints) -> UseGroup:
            first = places[:_MOST_SHOWN]
            entries = self.tokenizer.run(entries_of, ids[first].tolist())
            return UseGroup(ids[places], list(zip(entries, uses[first].tolist(), strict=True)))

        return {name: group(places) for name, places in groups.items()}
