"""Byte-pair encoding (BPE), as in GPT-2 and Llama.

Training left a table of merges, in the order they were learned. A merge's place in that table is its rank.
To tokenize a word:

    start with one piece for each character (each byte, in a byte-level model)
    while some pair of neighbours is in the table:
        join the pair with the lowest rank; if it occurs more than once, the leftmost

With the merges 1: `Ġ t`, 2: `e s`, 3: `Ġt es`, the word `Ġ t e s t` goes to `Ġt e s t`, `Ġt es t` and `Ġtes t`.

Searching the whole word for each merge would take quadratic time. So, like the library, `merge_all` keeps the
candidates in a heap, and after a merge looks only at the two pairs that are new. Dropout is never applied.
"""

from dataclasses import dataclass
from heapq import heappop, heappush
from typing import NamedTuple, Self

from explorer.analysis.trace.replay import Action, Replay, moved
from explorer.tokenizer.engine import Engine
from explorer.tokenizer.word_tokens import Symbol, bpe_symbols


class Merge(NamedTuple):
    """One step: the piece made of `symbols[left:right]` joins the piece that begins at `right`."""

    rank: int
    left: int
    right: int
    result: Symbol
    rank_before: int | None  # of the new piece with its left neighbour; None if that pair is not in the table
    rank_after: int | None


def merge_ranks(engine: Engine) -> dict[tuple[int, int], int]:
    """The rank of each pair of ids, from 1. A pair that is listed twice keeps its later rank."""
    vocab = engine.vocab
    return {(vocab[left], vocab[right]): rank for rank, (left, right) in enumerate(engine.model["merges"], 1)}


def merged_piece(engine: Engine, rank: int) -> str:
    """The piece that a merge makes. With a prefix, `un` and `##do` make `undo`."""
    left, right = engine.model["merges"][rank - 1]
    if prefix := engine.spelling.prefix:
        right = right.encode()[len(prefix.encode()) :].decode()  # the library cuts by length, without looking
    return str(left + right)


def merge_all(engine: Engine, symbols: list[Symbol]) -> tuple[list[int | None], list[Merge], list[Symbol]]:
    """The ranks of the starting pairs, the merges in the order they happen, and the pieces that are left."""
    table = engine.derived(merge_ranks)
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
        first, second, piece = pieces[left], pieces.pop(right), merged_piece(engine, rank)
        pieces[left] = Symbol(engine.vocab[piece], piece, min(first.start, second.start), max(first.end, second.end))
        after[left] = after[right]
        before[after[right]] = left
        merges.append(Merge(rank, left, right, pieces[left], nominate(before[left]), nominate(left)))
    return starting_ranks, merges, list(pieces.values())


@dataclass(frozen=True, eq=False)
class BpeReplay(Replay):
    symbols: list[Symbol]  # the pieces that it starts from
    starting_ranks: list[int | None]  # one for each pair of neighbouring symbols
    merges: list[Merge]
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

    def action_at(self, step: int) -> Action | None:
        merge = self.merges[step - 1] if step else None
        return Action(merge.result.piece, merge.result.id, rank=merge.rank) if merge else None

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

    def action_at(self, step: int) -> Action | None:
        return Action(self.word, self.tokens[0].id) if step else None


def replay_bpe(engine: Engine, word: str) -> BpeReplay | Shortcut:
    symbols, dropped = bpe_symbols(engine, word)
    starting_ranks, merges, tokens = merge_all(engine, symbols)
    replay = BpeReplay(word, tokens, dropped, symbols, starting_ranks, merges, engine.unknown_id)
    if engine.model["ignore_merges"] and word in engine.vocab:
        return Shortcut(word, [Symbol(engine.vocab[word], word, 0, len(word))], [], replay)
    return replay
