"""A BPE replay seen whole: every piece and every pair that ever existed, and the steps that it lived through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge as interleave
from itertools import accumulate

from explorer.analysis.trace.bpe import BpeReplay
from explorer.tokenizer.symbols import Symbol


@dataclass(eq=False)
class Node:
    """A piece. It exists from the step `born` until just before the step `merged`."""

    symbol: Symbol
    first: int  # it is made of symbols[first:end]
    end: int
    born: int = 0
    merged: int | None = None  # None for a final token
    rank: int | None = None
    children: tuple[Node, ...] = ()
    height: int = 0


@dataclass(eq=False)
class Neighbours:
    """Two neighbouring pieces, which meet just before `symbols[position]`."""

    position: int
    rank: int | None
    born: int = 0
    gone: int | None = None
    won: bool = False  # whether it went by being merged itself


def merge_tree(replay: BpeReplay) -> list[Node]:
    """The starting symbols, then one node for each merge."""
    nodes = [Node(symbol, index, index + 1) for index, symbol in enumerate(replay.symbols)]
    current = dict(enumerate(nodes))
    for step, merge in enumerate(replay.merges, 1):
        left, right = current[merge.left], current.pop(merge.right)
        left.merged = right.merged = step
        height = 1 + max(left.height, right.height)
        current[merge.left] = Node(merge.result, left.first, right.end, step, None, merge.rank, (left, right), height)
        nodes.append(current[merge.left])
    return nodes


def lifetimes(replay: BpeReplay) -> Iterator[tuple[Node, int, int | None]]:
    """Each piece, with the N from which and until which it is a token if only the first N merges are kept.

    BPE with fewer merges takes the same steps, and stops at the first whose merge it lacks. So a step needs its own
    merge, and those of all the steps before it. Training applies its merges in the same way, one N after another.
    """
    needs = list(accumulate((merge.rank for merge in replay.merges), max, initial=0))
    for node in sorted(merge_tree(replay), key=lambda node: node.first):
        made, merged = needs[node.born], node.merged and needs[node.merged]
        if made != merged:
            yield node, made, merged


def pairs(replay: BpeReplay) -> list[Neighbours]:
    """A merge ends three pairs, its own and one on each side, and makes two."""
    found = [Neighbours(position, rank) for position, rank in enumerate(replay.starting_ranks, 1)]
    current = {pair.position: pair for pair in found}
    for merge, node in zip(replay.merges, merge_tree(replay)[len(replay.symbols) :], strict=True):
        winner = current.pop(merge.right)
        winner.gone, winner.won = node.born, True
        for position, rank in ((node.first, merge.rank_before), (node.end, merge.rank_after)):
            if position in current:
                current[position].gone = node.born
                current[position] = Neighbours(position, rank, node.born)
                found.append(current[position])
    return found


def joint_steps(replays: Sequence[BpeReplay]) -> list[list[int]]:
    """Merge several words at once, lowest rank first. For each word, the joint step at which each of its own happens.

    Words never affect each other, so the tokens are the same as when they take turns.
    """
    steps = [[0] for _ in replays]
    queues = ([(merge.rank, word) for merge in replay.merges] for word, replay in enumerate(replays))
    for step, (_, word) in enumerate(interleave(*queues), 1):
        steps[word].append(step)
    return steps
