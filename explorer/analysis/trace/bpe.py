"""BPE, as in `algorithms/bpe.py`.

That searches the whole word for each merge, which takes quadratic time. Like the library, `merge_all` keeps the
candidates in a heap, and after a merge looks only at the two pairs that are new. Dropout is never applied.
"""

from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple, Self

from explorer.analysis.trace.replay import Replay, StepAction, moved
from explorer.tokenizer.spec import Spec
from explorer.tokenizer.symbols import Symbol, bpe_symbols


class MergeStep(NamedTuple):
    """One step: the piece made of `symbols[left:right]` joins the piece that begins at `right`."""

    rank: int
    left: int
    right: int
    result: Symbol
    rank_before: int | None  # of the new piece with its left neighbour; None if that pair is not in the table
    rank_after: int | None


def merge_all(spec: Spec, symbols: list[Symbol]) -> tuple[list[int | None], list[MergeStep], list[Symbol]]:
    """The ranks of the starting pairs, the merges in the order they happen, and the pieces that are left."""
    table = spec.merges.ranks
    # Each piece is filed under the position of its first symbol, and knows where its neighbours are.
    pieces = dict(enumerate(symbols))
    before = list(range(-1, len(symbols)))
    after = list(range(1, len(symbols) + 1))
    candidates: list[tuple[int, int]] = []  # (rank, position): the smallest is the best, and of equals the leftmost

    def rank_at(left: int) -> int | None:
        if left not in pieces or after[left] not in pieces:
            return None
        return table.get((pieces[left].id, pieces[after[left]].id))

    def nominate(left: int) -> int | None:
        if rank := rank_at(left):
            heappush(candidates, (rank, left))
        return rank

    starting_ranks = [nominate(left) for left in range(len(symbols) - 1)]
    merges = []
    while candidates:
        rank, left = heappop(candidates)
        if rank_at(left) != rank:
            continue  # an earlier merge took one of this pair's pieces
        right = after[left]
        first, second, piece = pieces[left], pieces.pop(right), spec.merges.result(rank)
        pieces[left] = Symbol(spec.vocab[piece], piece, min(first.start, second.start), max(first.end, second.end))
        after[left] = after[right]
        before[after[right]] = left
        merges.append(MergeStep(rank, left, right, pieces[left], nominate(before[left]), nominate(left)))
    return starting_ranks, merges, list(pieces.values())


@dataclass(frozen=True, eq=False)
class BpeReplay(Replay):
    symbols: list[Symbol]  # the pieces that it starts from
    starting_ranks: list[int | None]  # one for each pair of neighbouring symbols
    merges: list[MergeStep]
    unknown_id: int | None

    @property
    def last_step(self) -> int:
        return len(self.merges)

    def pieces_at(self, step: int) -> list[str]:
        return [symbol.piece for symbol in self.symbols_at(step).values()]

    def symbols_at(self, step: int) -> dict[int, Symbol]:
        """The pieces after some merges, each under the position of its first symbol."""
        pieces = dict(enumerate(self.symbols))
        for merge in self.merges[:step]:
            pieces[merge.left] = merge.result
            del pieces[merge.right]
        return pieces

    def action_at(self, step: int) -> StepAction | None:
        merge = self.merges[step - 1] if step else None
        return StepAction(merge.result.piece, merge.result.id, rank=merge.rank) if merge else None

    def between(self, first: int, end: int) -> Self:
        """No merge crosses the edge of a final token, so the merges inside some tokens tell their whole story."""
        start, word, tokens, lost = self._excerpt(first, end)
        edges = [*self.symbols_at(self.last_step), len(self.symbols)]
        low, high = edges[first], edges[end]
        merges = [
            merge._replace(left=merge.left - low, right=merge.right - low, result=moved([merge.result], -start)[0])
            for merge in self.merges
            if low <= merge.left < high
        ]
        symbols = moved(self.symbols[low:high], -start)
        return type(self)(word, tokens, lost, symbols, self.starting_ranks[low : high - 1], merges, self.unknown_id)


@dataclass(frozen=True, eq=False)
class Shortcut(Replay):
    """With `ignore_merges`, a word that is in the vocabulary is taken whole, even if no merges lead to it."""

    long_way: BpeReplay  # what merging would have done

    @property
    def last_step(self) -> int:
        return 1

    def pieces_at(self, step: int) -> list[str]:
        return [self.word] if step else self.long_way.pieces_at(0)

    def action_at(self, step: int) -> StepAction | None:
        return StepAction(self.word, self.tokens[0].id) if step else None


def replay_bpe(spec: Spec, word: str) -> BpeReplay | Shortcut:
    symbols, dropped = bpe_symbols(spec, word)
    starting_ranks, merges, tokens = merge_all(spec, symbols)
    replay = BpeReplay(word, tokens, dropped, symbols, starting_ranks, merges, spec.unknown_id)
    if spec.ignores_merges and word in spec.vocab:
        return Shortcut(word, [Symbol(spec.vocab[word], word, 0, len(word))], [], replay)
    return replay
