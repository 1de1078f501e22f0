"""Unigram, as in `algorithms/unigram.py`, with unknown characters and byte fallback.

Drawn as edges over the word, the pieces that occur in it form a lattice, and a split is a path through that.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple, Self

from explorer.analysis.trace.replay import Replay, StepAction
from explorer.tokenizer.pieces import FALLBACK_PIECES
from explorer.tokenizer.spec import Spec
from explorer.tokenizer.symbols import Symbol

# A character that is not a piece scores this much below the rarest piece.
UNKNOWN_PENALTY = 10.0


class Edge(NamedTuple):
    start: int
    end: int
    id: int | None  # None for a character that is not a piece
    score: float


Lattice = list[list[Edge]]  # for each character, the edges that end with it, longest first


class Scores(NamedTuple):
    by_id: list[float]
    unknown: float


def lattice_of(spec: Spec, scores: Scores, word: str, first: int, last: int) -> Lattice:
    """Every piece that occurs in `word[first:last]`."""
    vocab, lattice = spec.vocab, []
    for end in range(first + 1, last + 1):
        edges = [
            Edge(end - length, end, found, scores.by_id[found])
            for length in spec.piece_lengths
            if end - length >= first and (found := vocab.get(word[end - length : end])) is not None
        ]
        if word[end - 1] not in vocab:
            edges.append(Edge(end - 1, end, None, scores.unknown))
        lattice.append(edges)
    return lattice


def viterbi(lattice: Lattice, opening: float = 0.0) -> tuple[list[Edge], list[float]]:
    """The edge kept for each character, and the best total at each position."""
    kept, totals = [], [opening]
    for edges in lattice:
        candidates = [totals[edge.start - edge.end] + edge.score for edge in edges]
        totals.append(max(candidates))
        kept.append(edges[candidates.index(totals[-1])])
    return kept, totals


def path_to(kept: list[Edge], end: int) -> list[Edge]:
    """The best split of the first `end` characters."""
    path = []
    while end:
        path.append(kept[end - 1])
        end = path[-1].start
    return path[::-1]


def tokens_of(spec: Spec, word: str, path: list[Edge]) -> Iterator[Symbol]:
    """A run of unknown characters becomes its bytes, if the model has byte fallback, or else one unknown token."""
    vocab = spec.vocab
    for is_unknown, group in groupby(path, lambda edge: edge.id in (None, spec.unknown_id)):
        if is_unknown and spec.unknown_id is None:
            continue
        edges = list(group)
        for start, end in [(edges[0].start, edges[-1].end)] if is_unknown else map(attrgetter("start", "end"), edges):
            if (piece := word[start:end]) in vocab:
                yield Symbol(vocab[piece], piece, start, end)
                continue
            spelled = [(FALLBACK_PIECES[byte], at) for at in range(start, end) for byte in word[at].encode()]
            if spec.spelling.byte_fallback and all(byte in vocab for byte, _ in spelled):
                yield from (Symbol(vocab[byte], byte, at, at + 1) for byte, at in spelled)
            elif spec.unknown_id is not None:
                yield Symbol(spec.unknown_id, spec.unknown_piece or "", start, end)


@dataclass(frozen=True, eq=False)
class UnigramReplay(Replay):
    """Step n finds the best split of the first n characters. One more step reads off the tokens."""

    lattice: Lattice
    kept: list[Edge]
    totals: list[float]

    @property
    def last_step(self) -> int:
        return len(self.word) + 1

    def pieces_at(self, step: int) -> list[str]:
        if step == self.last_step:
            return super().pieces_at(step)
        return [*(self.word[edge.start : edge.end] for edge in path_to(self.kept, step)), *self.word[step:]]

    def action_at(self, step: int) -> StepAction | None:
        edge = self.kept[step - 1] if 0 < step < self.last_step else None
        return StepAction(self.word[edge.start : edge.end], edge.id, score=edge.score) if edge else None

    def best_splits(self, count: int) -> list[list[Edge]]:
        """The winner and the runners-up: Viterbi again, keeping `count` ways to reach each position instead of one."""
        ways: list[list[tuple[float, Edge | None, int]]] = [[(self.totals[0], None, 0)]]
        for edges in self.lattice:
            options = [(way[0] + edge.score, edge, n) for edge in edges for n, way in enumerate(ways[edge.start])]
            ways.append([*sorted(options, key=lambda option: -option[0])[:count]])
        splits = []
        for _, last, earlier in ways[-1]:
            path = []
            while last:
                path.append(last)
                _, last, earlier = ways[last.start][earlier]
            splits.append(path[::-1])
        return splits

    def between(self, first: int, end: int) -> Self:
        """Any part of the best path is the best path over that part."""
        start, word, tokens, lost = self._excerpt(first, end)
        lattice = [
            [edge._replace(start=edge.start - start, end=edge.end - start) for edge in edges if edge.start >= start]
            for edges in self.lattice[start : start + len(word)]
        ]
        return type(self)(word, tokens, lost, lattice, *viterbi(lattice, self.totals[start]))


def replay_unigram(spec: Spec, scores: Scores, word: str) -> UnigramReplay:
    lattice = lattice_of(spec, scores, word, 0, len(word))
    kept, totals = viterbi(lattice)
    lost = []
    if spec.unknown_id is None and any(edge.id is None for edge in kept):
        # Here the library raises. We lose the characters that are not pieces, and start afresh after each.
        lost = [index for index, char in enumerate(word) if char not in spec.vocab]
        lattice, kept, totals = [], [], []
        for gap, end in zip([-1, *lost], [*lost, len(word)], strict=True):
            run = lattice_of(spec, scores, word, gap + 1, end)
            run_kept, run_totals = viterbi(run)
            hole = [Edge(end, end + 1, None, 0.0)] if end < len(word) else []
            lattice += [*run, hole] if hole else run
            kept += run_kept + hole
            totals += run_totals
    tokens = list(tokens_of(spec, word, path_to(kept, len(word))))
    return UnigramReplay(word, tokens, lost, lattice, kept, totals)
