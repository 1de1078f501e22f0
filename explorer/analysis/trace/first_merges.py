"""What a smaller vocabulary would do to a text, without training one: keep only the first N merges.

BPE with fewer merges takes the same steps, and stops at the first whose merge it no longer has. So one replay of the
text answers for every N: each piece is a token from the N at which it is made until the N at which it is merged.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explorer import limits
from explorer.analysis.segmentation import Segmentation, segment
from explorer.analysis.trace.bpe import BpeReplay, Shortcut
from explorer.analysis.trace.merge_tree import merge_tree
from explorer.analysis.trace.replay import Replay
from explorer.analysis.trace.whole_text import REPLAY_COST, replays
from explorer.display import Displayable
from explorer.errors import ExplorerError
from explorer.tokenizer.alignment import Ints
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.handle import Tokenizer
from explorer.tokenizer.pieces import Piece
from explorer.tokenizer.sources import load

if TYPE_CHECKING:
    import pandas as pd

_BLOCK_CHARS = 50_000
# The columns of a table with a row for every piece that is a token at some N, in the order of the text.
ID, START, END, MADE, MERGED = range(5)
Lifetimes = NDArray[np.uint32]


@dataclass(frozen=True, eq=False, repr=False)
class FirstMerges(Displayable):
    view = "explorer.views.first_merges:first_merges_html"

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
    def table(self) -> "pd.DataFrame":
        """The token count at 0, at each N where it changes, and with every merge."""
        import pandas as pd  # slow to import, and workers do without it

        changes = np.union1d(np.flatnonzero(np.diff(self.counts)) + 1, [0, self.merges])
        return pd.DataFrame({"merges": changes, "tokens": self.counts[changes]})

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


def _word_lifetimes(replay: Replay, all_merges: int) -> list[tuple[int, int, int, int, int]]:
    never = all_merges + 1
    if isinstance(replay, Shortcut):
        long_way = _word_lifetimes(replay.long_way, all_merges)
        rows = [
            (token_id, start, end, made, min(merged, all_merges)) for token_id, start, end, made, merged in long_way
        ]
        return [*rows, (replay.tokens[0].id, 0, len(replay.word), all_merges, never)]
    if not isinstance(replay, BpeReplay):
        return [(token.id, token.start, token.end, 0, never) for token in replay.tokens]
    # A step needs its own merge, and those of all the steps before it.
    needs = list(accumulate((merge.rank for merge in replay.merges), max, initial=0))
    return [
        (
            node.symbol.id,
            node.symbol.start,
            node.symbol.end,
            needs[node.born],
            needs[node.merged] if node.merged else never,
        )
        for node in sorted(merge_tree(replay), key=lambda node: node.first)
    ]


def _block_lifetimes(engine: Engine, text: str, plain_specials: bool) -> tuple[Lifetimes, dict[int, Piece], bool]:
    all_merges = len(engine.model["merges"])
    rows_of = cache(lambda replay: [row for row in _word_lifetimes(replay, all_merges) if row[MADE] < row[MERGED]])
    rows = [
        (token_id, word.starts[start], word.ends[end - 1], made, merged)
        for word, replay in replays(engine, text, plain_specials=plain_specials)
        for token_id, start, end, made, merged in rows_of(replay)
    ]
    pieces = {token_id: piece for token_id in {row[ID] for row in rows} if (piece := engine.piece(token_id))}
    return np.array(rows, np.uint32).reshape(-1, 5), pieces, engine.model["ignore_merges"]


def first_merges(tokenizer: Tokenizer, text: str, *, plain_specials: bool = False) -> FirstMerges:
    """The text's tokens under the first N merges of a BPE, for every N."""
    tokenizer = load(tokenizer)
    if tokenizer.outline.model != "BPE":
        raise ExplorerError(f"{tokenizer.name} is a {tokenizer.outline.model} model. Only BPE has merges.")
    full, cuts = segment(tokenizer, text, False, plain_specials=plain_specials), tokenizer.outline.cuts
    blocks = list(cuts.blocks(text, _BLOCK_CHARS)) or [(0, 0)]
    if (longest := max(end - start for start, end in blocks)) > limits.FIRST_MERGES_UNCUT_CHARS:
        raise ExplorerError(
            f"This text has {longest:,} characters in a row that cannot be taken apart, and the limit for trying "
            f"fewer merges is {limits.FIRST_MERGES_UNCUT_CHARS:,}. Shorten it."
        )
    tables = []
    pieces: dict[int, Piece] = {}
    for start, end in blocks:
        lead = cuts.leads[text[start]] if start else ""
        block = lead + text[start:end]
        table, found, has_shortcut = tokenizer.run(
            _block_lifetimes, block, plain_specials, chars=REPLAY_COST * len(block)
        )
        table = table[table[:, START] >= len(lead)]
        table[:, [START, END]] += start - len(lead)
        tables.append(table)
        pieces |= found
    return FirstMerges(full, np.concatenate(tables), pieces, has_shortcut)
