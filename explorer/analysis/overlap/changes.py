"""Two versions of one tokenizer: what changed, and whether a model trained with the old can use the new."""

from dataclasses import dataclass
from functools import cached_property

from explorer.analysis.overlap.matching import pair_up, unmatched
from explorer.analysis.overlap.records import MERGE_CHANGE_COLUMNS, MergeChange, SettingChange
from explorer.analysis.overlap.sides import Side, paired
from explorer.analysis.overlap.worker.settings import all_but_vocabulary, changes_since
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.vocabulary.worker.spaces import space_that_the_pipeline_misses
from explorer.arrays import Bools, Ints
from explorer.display import Displayable


@dataclass(frozen=True, eq=False, repr=False)
class Changes(Displayable, view="compare.overlap:changes_body"):
    """Tokens are told apart by how the files spell them, and ids by what they mean."""

    old: Side
    new: Side
    added_rows: Ints
    removed_rows: Ints
    renumbered_rows: tuple[Ints, Ints]
    reassigned_rows: tuple[Ints, Ints]
    ids_gone: int
    merge_rows: list[MergeChange]
    setting_rows: list[SettingChange]

    def __repr__(self) -> str:
        return f"<Changes from {self.old.name} to {self.new.name}: {self.verdict}>"

    @property
    def counts(self) -> dict[str, int]:
        """The length of each table."""
        return {
            "added": len(self.added_rows),
            "removed": len(self.removed_rows),
            "renumbered": len(self.renumbered_rows[0]),
            "reassigned": len(self.reassigned_rows[0]),
            "merges": len(self.merge_rows),
            "settings": len(self.setting_rows),
        }

    @property
    def ids_mean_the_same(self) -> bool:
        """Whether every old id is still there, and stands for what it did."""
        return not self.ids_gone and not self.counts["reassigned"]

    @property
    def verdict(self) -> str:
        counts = self.counts
        if not self.ids_mean_the_same:
            return (
                f"Old ids do not all mean the same: of {self.old.size:,}, {counts['reassigned']:,} changed meaning and "
                f"{self.ids_gone:,} went away. A model or data made with the old ids needs converting."
            )
        if not any(counts.values()):
            return "Nothing changed: the tokens, ids, merges and settings are the same."
        growth = " A model needs an embedding for each new id." if counts["added"] else ""
        return f"Every old id still means the same, though a text may now get other tokens.{growth}"

    @cached_property
    def added(self) -> DataFrame:
        return self.new.tokens(self.added_rows)

    @cached_property
    def removed(self) -> DataFrame:
        return self.old.tokens(self.removed_rows)

    @cached_property
    def renumbered(self) -> DataFrame:
        """Tokens that both have, under different ids."""
        table = self._paired(self.renumbered_rows).rename(columns={"old_piece": "piece"})
        return table[["text", "piece", "old_id", "new_id"]]

    @cached_property
    def reassigned(self) -> DataFrame:
        """Ids that both have, for different tokens."""
        return self._paired(self.reassigned_rows)[["old_id", "old_piece", "new_piece"]].rename(columns={"old_id": "id"})

    @cached_property
    def merges(self) -> DataFrame:
        """Merges that were added, removed, or moved past others."""
        table = data_frame(self.merge_rows, columns=MERGE_CHANGE_COLUMNS)
        return table.astype({"old_rank": "Int64", "new_rank": "Int64"})

    @cached_property
    def settings(self) -> DataFrame:
        return data_frame(self.setting_rows, columns=SettingChange._fields)

    def _paired(self, rows: tuple[Ints, Ints]) -> DataFrame:
        return paired(self.old.tokens(rows[0]), self.new.tokens(rows[1]), "old", "new")


def _mean_something_else(old: Side, new: Side, old_rows: Ints, new_rows: Ints) -> Bools:
    """A piece is the same token once it is registered as special, or once a faulty pipeline has been mended."""
    differs: Bools = old.lexicon.meanings[old_rows] != new.lexicon.meanings[new_rows]
    is_same_piece = old.pieces[old_rows] == new.pieces[new_rows]
    is_misread = differs & is_same_piece & old.lexicon.is_ordinary[old_rows] & new.lexicon.is_ordinary[new_rows]
    if is_misread.any() and not old.tokenizer.run(space_that_the_pipeline_misses):
        is_same_piece &= ~is_misread
    differs[is_same_piece] = False
    return differs


def changes(old: Side, new: Side) -> Changes:
    was, now = old.lexicon, new.lexicon
    kept_old, kept_new = pair_up(old.pieces, new.pieces)
    renumbered = was.ids[kept_old] != now.ids[kept_new]
    # Ids are spread out, since `pair_up` tells repeats apart by adding to them.
    same_old, same_new = pair_up(was.ids << 24, now.ids << 24)
    reassigned = _mean_something_else(old, new, same_old, same_new)
    old_version = old.tokenizer.run(all_but_vocabulary)
    return Changes(
        old,
        new,
        unmatched(kept_new, new.size),
        unmatched(kept_old, old.size),
        (kept_old[renumbered], kept_new[renumbered]),
        (same_old[reassigned], same_new[reassigned]),
        old.size - len(same_old),
        *new.tokenizer.run(changes_since, old_version, chars=len(old_version) // 20),
    )
