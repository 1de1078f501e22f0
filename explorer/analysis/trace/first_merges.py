"""What a smaller vocabulary would do to a text, without training one: keep only the first N merges."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from explorer import limits
from explorer.analysis.segmentation.result import Segmentation, segment
from explorer.analysis.tables import DataFrame, data_frame
from explorer.analysis.trace.records import ID, MADE, MERGED, Lifetimes
from explorer.analysis.trace.result import REPLAY_COST
from explorer.analysis.trace.worker.replaying import lifetimes_in
from explorer.arrays import Ints
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.loading import load
from explorer.tokenizer.pieces import Piece

_BLOCK_CHARS = 50_000


@dataclass(frozen=True, eq=False, repr=False)
class FirstMerges(Displayable, view="first_merges:first_merges_html"):
    full: Segmentation  # the library's, with every merge
    lifetimes: Lifetimes
    pieces: dict[int, Piece]
    has_shortcut: bool  # `ignore_merges` needs the whole vocabulary, so it applies only with every merge

    def __repr__(self) -> str:
        return f"<FirstMerges: {self.counts[0]:,} tokens with none, {self.counts[-1]:,} with all {self.merges:,}>"

    @property
    def merges(self) -> int:
        return self.full.tokenizer.outline.merges

    @property
    def agrees(self) -> bool:
        """Whether the replay, with every merge, ends with the library's ids."""
        return np.array_equal(self._tokens(self.merges)[:, ID], self.full.alignment.ids)

    @cached_property
    def counts(self) -> Ints:
        """The number of tokens for each N, from 0."""
        made, merged = (np.bincount(self.lifetimes[:, column], minlength=self.merges + 2) for column in (MADE, MERGED))
        return (made - merged).cumsum()[:-1]

    @property
    def table(self) -> DataFrame:
        """The token count at 0, at each N where it changes, and with every merge."""
        changes = np.union1d(np.flatnonzero(np.diff(self.counts)) + 1, [0, self.merges])
        return data_frame({"merges": changes, "tokens": self.counts[changes]})

    def at(self, merges: int) -> Segmentation:
        """The text's tokens with only the merges of rank up to `merges`."""
        if merges >= self.merges:
            return self.full
        ids, starts, ends = self._tokens(max(merges, 0))[:, :MADE].T.astype(np.int64)
        distinct, inverse = np.unique(ids, return_inverse=True)
        pieces = [self.pieces[token_id] for token_id in distinct.tolist()]
        kinds = np.array([piece.kind for piece in pieces], np.int64)[inverse]
        # A space that the pipeline put in borrows the next character's span, but covers nothing.
        is_space = np.array([piece.data == b" " for piece in pieces], bool)[inverse]
        ends = np.where(is_space & (np.diff(starts, append=-1) == 0), starts, ends)
        tokens = replace(self.full.alignment, ids=ids, starts=starts, ends=ends, kinds=kinds, pieces=self.pieces)
        return replace(self.full, alignment=tokens)

    def _tokens(self, merges: int) -> Lifetimes:
        return self.lifetimes[(self.lifetimes[:, MADE] <= merges) & (merges < self.lifetimes[:, MERGED])]


def first_merges(tokenizer: Tokenizer, text: str, *, plain_specials: bool = False) -> FirstMerges:
    """The text's tokens under the first N merges of a BPE, for every N."""
    tokenizer = load(tokenizer)
    if tokenizer.outline.model != "BPE":
        raise ExplorerError(f"{tokenizer.name} is a {tokenizer.outline.model} model.", "Only BPE has merges.")
    full, cuts = segment(tokenizer, text, False, plain_specials=plain_specials), tokenizer.outline.cuts
    excerpts = list(cuts.excerpts(text, _BLOCK_CHARS)) or [cuts.excerpt("", 0, 0)]
    if (longest := max(len(each.text) - each.prefix_length for each in excerpts)) > limits.FIRST_MERGES_UNCUT_CHARS:
        what = "For trying fewer merges, a part of this text that cannot be cut"
        raise limits.over_limit(what, limits.FIRST_MERGES_UNCUT_CHARS, "characters", "Shorten it.", longest)
    tables = []
    pieces: dict[int, Piece] = {}
    for excerpt in excerpts:
        cost = REPLAY_COST * len(excerpt.text)
        table, found, has_shortcut = tokenizer.run(lifetimes_in, excerpt, plain_specials, chars=cost)
        tables.append(table)
        pieces |= found
    return FirstMerges(full, np.concatenate(tables), pieces, has_shortcut)
