"""Scenes for models that look pieces up: WordPiece, WordLevel, BPE's shortcut, and added tokens."""

from collections.abc import Sequence

from markupsafe import Markup

from explorer.analysis.trace.bpe import Shortcut
from explorer.analysis.trace.replay import Replay
from explorer.analysis.trace.unigram import UnigramReplay
from explorer.analysis.trace.wordlevel import LookUp
from explorer.analysis.trace.wordpiece import WordPieceReplay
from explorer.views.chips import code, colour
from explorer.views.markup import NOTHING, html
from explorer.views.stepper.lattice import about_unknowns
from explorer.views.stepper.scene import Scene, Speller, during, frames, given_up, marked, outcome
from explorer.wording import counted

# Of a long run of failed tries, the first and the last few are shown.
_TRIES_AT_EACH_END = 4


def wordpiece_scene(speller: Speller, replay: WordPieceReplay, first_colour: int) -> Scene:
    stages, captions, lists = [], ["WordPiece takes the longest piece that the word starts with, and repeats."], []
    for step in range(replay.last_step):
        *found, rest = replay.pieces_at(step)
        chips = [speller.chip(piece, f"c{colour(index)}") for index, piece in enumerate(found, first_colour)]
        stages.append(NOTHING.join(chips) + speller.chip(rest, "waiting"))
        captions.append(_wordpiece_caption(speller, replay, step + 1))
        lists.append(_tries(speller, replay, step + 1, colour(first_colour + step)))
    stages.append(speller.tokens(replay, first_colour))
    figure = html(
        t"<figure{during(1, None)}><figcaption>Look-ups, longest first</figcaption>"
        t'<div class="tries" data-testid="tries">{lists}</div></figure>'
    )
    return Scene(frames(stages), captions, NOTHING if replay.too_long else figure)


def _wordpiece_caption(speller: Speller, replay: WordPieceReplay, step: int) -> str:
    if replay.too_long:
        length = counted(len(replay.word), "character")
        return html(
            t"The word has {length}, over this file's limit of {replay.most_chars:,}, so {given_up(speller, replay)}"
        )
    start, failures = replay.start_of(step), len(replay.failed_ends(step))
    if step > len(replay.matches):
        shortest = speller.code(replay.spelled(start, start + 1))
        return html(
            t"No piece fits here, not even {shortest}. WordPiece never goes back, so {given_up(speller, replay)}"
        )
    piece = speller.code(replay.matches[step - 1].piece)
    if step == replay.last_step:
        subject = "The whole word" if step == 1 else "The rest"
        return html(t"{subject}, {piece}, is in the vocabulary, so WordPiece stops: {outcome(len(replay.tokens))}.")
    caption = html(t"After {counted(failures, 'failed look-up')}, {piece} is the longest piece that fits.")
    if step == 1 and replay.prefix:
        caption += html(t" Later pieces must start with {code(replay.prefix)}.")
    return caption


def _tries(speller: Speller, replay: WordPieceReplay, step: int, shade: int) -> Markup:
    start, ends = replay.start_of(step), replay.failed_ends(step)

    def failed(some: range) -> list[Markup]:
        return [html(t'<li class="failed">✗ {speller.code(replay.spelled(start, end))}</li>') for end in some]

    if (skipped := len(ends) - 2 * _TRIES_AT_EACH_END) > 1:
        gap = html(t'<li class="failed">… {skipped:,} more</li>')
        rows = [*failed(ends[:_TRIES_AT_EACH_END]), gap, *failed(ends[-_TRIES_AT_EACH_END:])]
    else:
        rows = failed(ends)
    rows += [
        html(t'<li class="found c{shade}">✓ {speller.code(match.piece)}</li>')
        for match in replay.matches[step - 1 : step]
    ]
    return html(t"<ul{during(step, None)}{marked('hot', [step])}>{rows}</ul>")


def wordlevel_scene(speller: Speller, replay: LookUp, first_colour: int) -> Scene:
    word = speller.code(replay.word)
    if replay.found:
        result = html(t"{word} is in the vocabulary, with id {replay.tokens[0].id}: {outcome(1)}.")
    else:
        result = html(t"{word} is not in the vocabulary, so {given_up(speller, replay)}")
    stages = [speller.chip(replay.word, "waiting"), speller.tokens(replay, first_colour)]
    return Scene(frames(stages), ["WordLevel never splits a word. It looks the whole word up.", result])


def shortcut_scene(speller: Speller, replay: Shortcut, first_colour: int) -> Scene:
    long_way = [token.piece for token in replay.long_way.tokens]
    if long_way == [replay.word]:
        otherwise = html(t"Merging would have got there too, in {counted(replay.long_way.last_step, 'step')}.")
    else:
        otherwise = html(t"Merging would have given {speller.codes(long_way) or 'nothing'} instead.")
    captions = [
        html(t"This file sets <code>ignore_merges</code>, a shortcut: before merging, BPE looks the whole word up."),
        html(t"{speller.code(replay.word)} is in the vocabulary, so no merge is needed: {outcome(1)}. {otherwise}"),
    ]
    start = NOTHING.join(speller.chip(piece, "waiting") for piece in replay.pieces_at(0))
    return Scene(frames([start, speller.tokens(replay, first_colour)]), captions)


def added_scene(speller: Speller, replay: Replay, first_colour: int) -> Scene:
    caption = html(
        t"{speller.code(replay.word)} is an added token. It is cut out of the text first, and skips the model."
    )
    return Scene(speller.tokens(replay, first_colour), [caption])


def result_scene(speller: Speller, replay: Replay, first_colour: int) -> Scene:
    caption = html(
        t"This takes {replay.last_step:,} steps, too many to draw. It ends as {outcome(len(replay.tokens))}."
    )
    if isinstance(replay, UnigramReplay):
        caption += about_unknowns(speller, replay)
    return Scene(speller.tokens(replay, first_colour), [caption])


def word_by_word_scene(speller: Speller, replays: Sequence[Replay], first_colour: int) -> Scene:
    """The whole text for a model without merges: one word a step."""
    groups, captions, next_colour = [], ["The model takes one word at a time."], first_colour
    for step, replay in enumerate(replays, 1):
        tokens = speller.tokens(replay, next_colour, during(step, None) + marked("hot", [step]))
        waiting = speller.chip(replay.word, "waiting", during(0, step))
        groups.append(html(t'<span class="word">{waiting}{tokens}</span>'))
        fate = "becomes " + speller.codes(token.piece for token in replay.tokens) if replay.tokens else "is lost"
        captions.append(html(t"{speller.code(replay.word)} {fate}."))
        next_colour += len(replay.tokens)
    captions[-1] += html(t" That was the last word: {outcome(next_colour - first_colour)} in all.")
    return Scene(NOTHING.join(groups), captions)
