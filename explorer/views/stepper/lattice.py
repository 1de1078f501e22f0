"""The Unigram scene: the lattice of pieces with their scores, the best path through it, and the runners-up."""

from collections import defaultdict
from itertools import count

from markupsafe import Markup

from explorer.analysis.trace.unigram import UNKNOWN_PENALTY, Edge, UnigramReplay, path_to
from explorer.views import palette
from explorer.views.chips import colour
from explorer.views.markup import NOTHING, html
from explorer.views.stepper.scene import Scene, Speller, at, during, frames, marked, outcome, svg
from explorer.wording import counted

_COLUMN, _LANE, _BOX = 48, 37, 34
_SCORE_FONT = Markup('font-size="13" font-family="Helvetica, Arial, sans-serif"')
_RUNNERS_UP = 4


def unigram_scene(speller: Speller, replay: UnigramReplay, first_colour: int) -> Scene:
    paths = [path_to(replay.kept, end) for end in range(len(replay.word) + 1)]
    stages = [
        NOTHING.join(
            speller.chip(_text(replay, edge), f"c{colour(index)}", note=_number(edge.score))
            for index, edge in enumerate(path, first_colour)
        )
        + NOTHING.join(speller.chip(char, "waiting") for char in replay.word[end:])
        for end, path in enumerate(paths)
    ]
    splits = replay.best_splits(1 + _RUNNERS_UP)
    captions = [
        "Unigram picks the split whose scores have the highest sum. A score is the logarithm of a piece's "
        "probability, so nearer zero is better. It works from left to right.",
        *(_caption(speller, replay, end) for end in range(1, len(paths))),
        _verdict(speller, replay, splits),
    ]
    tables = [_candidates(speller, replay, paths, end) for end in range(1, len(paths))]
    tables.append(_table("The best splits", replay.last_step, [_row(speller, replay, split) for split in splits]))
    figure = _lattice_svg(speller, replay, [*paths, paths[-1]], first_colour) + NOTHING.join(tables)
    return Scene(frames([*stages, speller.tokens(replay, first_colour)]), captions, figure, len(replay.word))


def _text(replay: UnigramReplay, edge: Edge) -> str:
    return replay.word[edge.start : edge.end]


def _number(score: float) -> str:
    return format(score, ".2f" if abs(score) < 1e6 else ".2g").replace("-", "−")


def _total(path: list[Edge]) -> float:
    return sum(edge.score for edge in path)


def _caption(speller: Speller, replay: UnigramReplay, end: int) -> Markup:
    edges, kept = replay.lattice[end - 1], replay.kept[end - 1]
    piece, so_far = speller.code(_text(replay, kept)), speller.code(replay.word[:end])
    if end - 1 in replay.lost:
        return html(
            t'<span class="loss">{piece} is not a piece, and this file has no unknown token, so it is lost.</span>'
        )
    if kept.id is None:
        return html(
            t"{piece} is not a piece. As an unknown character it scores {UNKNOWN_PENALTY:g} less than the rarest one."
        )
    if len(edges) == 1:
        return html(t"Only {piece} ends here, so the best split of {so_far} ends with it.")
    best = [edge for edge in edges if replay.totals[edge.start] + edge.score == replay.totals[end]]
    tie = " It is a tie, and the longer last piece wins." if len(best) > 1 else ""
    return html(t"{counted(len(edges), 'piece')} end here. The best split of {so_far} ends with {piece}.{tie}")


def _verdict(speller: Speller, replay: UnigramReplay, splits: list[list[Edge]]) -> Markup:
    best, *others = splits
    sentence = "There is only one way to split this word"
    if others:
        margin = _total(best) - _total(others[0])
        ahead = f"{_number(margin)} ahead of" if margin >= 0.005 else "all but level with"
        sentence = html(t"The best split scores <b>{_number(_total(best))}</b>, {ahead} the runner-up")
    return html(t"{sentence}: {outcome(len(replay.tokens))}.{about_unknowns(speller, replay)}")


def about_unknowns(speller: Speller, replay: UnigramReplay) -> str:
    strangers = [_text(replay, edge) for edge in path_to(replay.kept, len(replay.word)) if edge.id is None]
    if not strangers or replay.lost:
        return ""
    as_bytes = any(speller.spelling.is_fallback(token.piece) for token in replay.tokens)
    stand_in = "byte tokens stand in" if as_bytes else "one unknown token stands in for each run"
    return html(t" There is no piece for {speller.some(strangers)}, so {stand_in}.")


def _candidates(speller: Speller, replay: UnigramReplay, paths: list[list[Edge]], end: int) -> Markup:
    ways = [[*paths[edge.start], edge] for edge in replay.lattice[end - 1]]
    ways.sort(key=lambda way: (way[-1] != replay.kept[end - 1], -_total(way)))
    return _table("Ways to get here", end, [_row(speller, replay, way, most=3) for way in ways])


def _row(speller: Speller, replay: UnigramReplay, path: list[Edge], most: int = 0) -> Markup:
    pieces = speller.codes(_text(replay, edge) for edge in path[-most:])
    return html(t"<td>{'… ' if 0 < most < len(path) else ''}{pieces}</td><td>{_number(_total(path))}</td>")


def _table(title: str, step: int, rows: list[Markup]) -> Markup:
    """The winner comes first."""
    others = (html(t"<tr>{row}<td></td></tr>") for row in rows[1:])
    return html(
        t'<table class="scores" data-testid="scores"{at(step)}><tr><th>{title}</th><th colspan="2">Total</th></tr>'
        t'<tr class="best">{rows[0]}<td>✓</td></tr>{others}</table>'
    )


def _lattice_svg(speller: Speller, replay: UnigramReplay, paths: list[list[Edge]], first_colour: int) -> Markup:
    """Each piece is a bar under its characters, in the highest lane that has room."""
    on_path: dict[Edge, list[int]] = defaultdict(list)
    for step, path in enumerate(paths):
        for edge in path:
            on_path[edge].append(step)
    taken: dict[int, set[int]] = defaultdict(set)
    bars = []
    for edge in sorted((edge for edges in replay.lattice for edge in edges), key=lambda edge: edge.end - edge.start):
        columns = range(edge.start, edge.end)
        lane = next(lane for lane in count() if taken[lane].isdisjoint(columns))
        taken[lane].update(columns)
        x, y, width = edge.start * _COLUMN + 2, lane * _LANE + 2, len(columns) * _COLUMN - 4
        shade = colour(first_colour + len(paths[edge.start]))
        box = html(t'x="{x}" y="{y}" width="{width}" height="{_BOX}" rx="6"')
        looks = marked("hot", on_path[edge]) + marked("rival", [edge.end])
        piece = speller.element("text", _text(replay, edge), html(t' x="{x + width / 2:g}" y="{y + 15}"'))
        bars.append(
            html(
                t'<rect class="future"{during(0, edge.end)} {box} fill="none" stroke="#8a8f98"/>'
                t'<g class="edge c{shade}"{during(edge.end, None)}{looks}><rect {box} fill="#f3f5f8"/>'
                t'<rect class="on-path" {box} fill="{palette.LIGHT_TOKENS[shade]}"/>{piece}'
                t'<text x="{x + width / 2:g}" y="{y + 29}" {_SCORE_FONT}>{_number(edge.score)}</text></g>'
            )
        )
    title = "Lattice: every piece in the word, with its score"
    return svg("lattice", title, len(replay.word) * _COLUMN, len(taken) * _LANE + 2, bars)
