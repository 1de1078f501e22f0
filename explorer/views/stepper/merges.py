"""The BPE scene: pieces, the rank of every pair between them, and why one of them wins."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from markupsafe import Markup

from explorer.analysis.trace.bpe import BpeReplay
from explorer.analysis.trace.merge_tree import Node, joint_steps, merge_tree, pairs
from explorer.analysis.trace.replay import Replay
from explorer.views.chips import colour
from explorer.views.markup import NOTHING, html, spaced
from explorer.views.stepper.scene import Scene, Speller, during, marked, outcome
from explorer.views.stepper.tree import tree_svg


def merge_scene(speller: Speller, words: Sequence[Replay], first_colour: int) -> Scene:
    """One word with its tree, or several at once. Any that skip merging stand as their tokens throughout."""
    replays = [word for word in words if isinstance(word, BpeReplay)]
    steps = joint_steps(replays)
    trees = [merge_tree(replay) for replay in replays]
    by_step = {steps[n][node.born]: node for n, tree in enumerate(trees) for node in tree if node.born}
    made = [by_step[step] for step in sorted(by_step)]
    contest = _Contest([node.rank for node in made])

    groups, number, next_colour = [], 0, first_colour
    for word in words:
        if isinstance(word, BpeReplay):
            row = _row(speller, word, trees[number], steps[number], contest, next_colour)
            number += 1
        else:
            row = speller.tokens(word, next_colour)
        groups.append(html(t'<span class="word">{row}</span>'))
        next_colour += len(word.tokens)

    captions = [_why(speller, *facts) for facts in zip(made, contest.tied, contest.candidates, strict=True)]
    captions.append(_why_it_stops(replays, next_colour - first_colour))
    captions[0] = spaced([*_about_the_start(speller, replays), captions[0]])
    tree = tree_svg(speller, trees[0], _colours(replays[0], first_colour)) if len(words) == 1 and made else NOTHING
    return Scene(NOTHING.join(groups), captions, tree, sum(len(replay.symbols) for replay in replays))


class _Contest:
    """For each step, how many pairs could merge, and how many of them have the winning rank."""

    def __init__(self, winning_ranks: list[int | None]) -> None:
        self.tied = [0] * len(winning_ranks)
        self._arrivals = [0] * (len(winning_ranks) + 1)
        self._steps_won_by: dict[int | None, list[int]] = defaultdict(list)
        for step, rank in enumerate(winning_ranks):
            self._steps_won_by[rank].append(step)

    def enter(self, rank: int | None, born: int, gone: int | None) -> list[int]:
        """Count a pair in. Returns the steps at which its rank is the winning one."""
        end, steps = len(self.tied) if gone is None else gone, self._steps_won_by[rank]
        if rank:
            self._arrivals[born] += 1
            self._arrivals[end] -= 1
        level = steps[bisect_left(steps, born) : bisect_left(steps, end)]
        for step in level:
            self.tied[step] += 1
        return level

    @property
    def candidates(self) -> list[int]:
        return list(accumulate(self._arrivals[:-1]))


def _colours(replay: BpeReplay, first_colour: int) -> list[int]:
    """For each starting symbol, the colour of the token that it ends up in."""
    edges = list(replay.symbols_at(replay.last_step))
    return [colour(first_colour + bisect_right(edges, index) - 1) for index in range(len(replay.symbols))]


def _row(
    speller: Speller, replay: BpeReplay, tree: list[Node], steps: list[int], contest: _Contest, first: int
) -> Markup:
    if not tree:
        return speller.tokens(replay, first)
    colours, placed = _colours(replay, first), []
    for pair in pairs(replay):
        born, gone = steps[pair.born], pair.gone and steps[pair.gone]
        level = contest.enter(pair.rank, born, gone)
        wins = level[-1:] if pair.won else []
        looks = during(born, gone) + marked("hot", wins) + marked("rival", level[: len(level) - len(wins)])
        rank = html(t"<b>{pair.rank:,}</b>" if pair.rank else t"<i>no merge</i>")
        placed.append((pair.position, 0, html(t'<span class="pair"{looks}>{rank}</span>')))
    for node in tree:
        merged = node.merged and steps[node.merged]
        looks = during(steps[node.born], merged) + marked("hot", [merged - 1] if merged else [])
        look = f"c{colours[node.first]} {'made' if node.born else 'leaf'}"
        note = None if merged else f"id {node.symbol.id}"
        placed.append((node.first, 1, speller.chip(node.symbol.piece, look, looks, note)))
    return NOTHING.join(element for *_, element in sorted(placed, key=lambda entry: entry[:2]))


def _about_the_start(speller: Speller, replays: list[BpeReplay]) -> Iterator[str]:
    spelling = speller.spelling
    yield f"BPE starts from single {'bytes' if spelling.byte_level else 'characters'}."
    as_bytes, unknown, dropped = [], [], []
    for replay in replays:
        dropped += [replay.word[index] for index in replay.lost]
        for symbol in replay.symbols:
            source = replay.word[symbol.start : symbol.end]
            if spelling.is_fallback(symbol.piece):
                as_bytes.append(source)
            elif symbol.id == replay.unknown_id:
                unknown.append(source)
    if as_bytes:
        yield html(t"There is no piece for {speller.some(as_bytes)}, so byte tokens stand in.")
    if unknown:
        yield html(t"There is no piece for {speller.some(unknown)}, so the unknown token stands in.")
    if dropped:
        yield html(t'<span class="loss">There is no piece for {speller.some(dropped)}, which is lost.</span>')


def _why(speller: Speller, node: Node, tied: int, candidates: int) -> str:
    left, right = (speller.code(child.symbol.piece) for child in node.children)
    result = speller.code(node.symbol.piece)
    if candidates > tied:
        reason = html(t"has the lowest rank, <b>{node.rank:,}</b>, so it merges next")
    else:
        reason = html(t"is the only pair with a merge (rank <b>{node.rank:,}</b>), so it merges next")
    tie = f" This pair occurs {tied:,} times, and the leftmost goes first." if tied > 1 else ""
    return html(t"{left} + {right} {reason}, into {result}.{tie}")


def _why_it_stops(replays: list[BpeReplay], count: int) -> str:
    if any(len(replay.tokens) > 1 for replay in replays):
        return html(t"No two neighbours are in the merge table, so BPE stops: {outcome(count)}.")
    if not count:
        return "Nothing is left to merge."
    return html(t"{'The word' if count == 1 else 'Each word'} is a single piece, so BPE stops: {outcome(count)}.")
