"""A scene is the markup for all the steps of one word. Its elements say at which steps they show or stand out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from markupsafe import Markup

from explorer.analysis.trace.replay import Replay
from explorer.tokenizer.pieces import Spelling, readable
from explorer.views import palette
from explorer.views.chips import chip, colour
from explorer.views.marks import label
from explorer.views.markup import NOTHING, html, spaced
from explorer.wording import counted

_MOST_NAMED = 8
_PIECE_CHARS = 52


@dataclass(frozen=True)
class Scene:
    stage: Markup  # the pieces
    captions: Sequence[str]  # one for each step; plain text, or Markup
    figure: Markup = NOTHING
    most_pieces: int = 1  # in a row at any step, so that they can be sized to fit

    @property
    def body(self) -> Markup:
        captions = (html(t"<p{at(step)}>{caption}</p>") for step, caption in enumerate(self.captions))
        return html(
            t'<div class="stage" tabindex="0" role="group" aria-label="Pieces" data-testid="pieces" '
            t'style="--pieces:{self.most_pieces}">{self.stage}</div>'
            t'<div class="caption" aria-live="polite" data-testid="caption">{captions}</div>'
            t'<div class="figures">{self.figure}</div>'
        )


def during(first: int, end: int | None) -> Markup:
    """The attributes of an element that shows from step `first` until just before step `end`."""
    return html(t' data-from="{first}"' if end is None else t' data-from="{first}" data-until="{end}"')


def at(step: int) -> Markup:
    return during(step, step + 1)


def marked(look: str, steps: Sequence[int]) -> Markup:
    """The attribute of an element that takes the class `look`, which is hot or rival, at some steps."""
    return html(t' data-{look}="{" ".join(map(str, steps))}"') if steps else NOTHING


@dataclass(frozen=True)
class Speller:
    """Writes pieces as what they mean, with the file's own spelling in `data-raw` for when it is asked for."""

    spelling: Spelling

    def plain(self, piece: str) -> str:
        """Prefix and suffix stay, since `ing` and `##ing` are different pieces."""
        spelling = self.spelling
        prefix = spelling.prefix if spelling.continues_word(piece) else ""
        suffix = spelling.suffix if spelling.ends_word(piece) else ""
        return label(prefix + readable(spelling.bytes_of(piece)) + suffix, _PIECE_CHARS)

    def element(self, tag: str, piece: str, attributes: Markup = NOTHING) -> Markup:
        plain, raw = self.plain(piece), label(piece, _PIECE_CHARS)
        spelled = html(t' data-raw="{raw}"') if raw != plain else None
        return html(t"<{tag}{attributes}{spelled}>{plain}</{tag}>")

    def code(self, piece: str) -> Markup:
        return self.element("code", piece)

    def codes(self, pieces: Iterable[str]) -> Markup:
        return spaced(map(self.code, pieces))

    def chip(self, piece: str, look: str, attributes: Markup = NOTHING, note: str | None = None) -> Markup:
        return chip(self.element("bdi", piece), f"piece {look}", note, attributes)

    def tokens(self, replay: Replay, first_colour: int, attributes: Markup = NOTHING) -> Markup:
        """A word's final tokens, with their ids."""
        chips = (
            self.chip(token.piece, f"c{colour(index)}", attributes, f"id {token.id}")
            for index, token in enumerate(replay.tokens, first_colour)
        )
        return NOTHING.join(chips) or self.chip(replay.word, "lost", attributes, "lost")

    def some(self, pieces: Iterable[str]) -> Markup:
        distinct = list(dict.fromkeys(pieces))
        return self.codes(distinct[:_MOST_NAMED]) + (" …" if len(distinct) > _MOST_NAMED else "")


def frames(stages: Iterable[Markup]) -> Markup:
    return NOTHING.join(html(t'<span class="frame"{at(step)}>{stage}</span>') for step, stage in enumerate(stages))


def given_up(speller: Speller, replay: Replay) -> str:
    """The end of a sentence about a word that the model has no pieces for."""
    if replay.tokens:
        return html(t"the whole word becomes the unknown token, {speller.code(replay.tokens[0].piece)}.")
    return "the word is lost. The real tokenizer would fail here: its unknown token is not in the vocabulary."


def outcome(count: int) -> Markup:
    return html(t"<b>{counted(count, 'token')}</b>")


def svg(name: str, title: str, width: float, height: float, shapes: Iterable[Markup]) -> Markup:
    """A drawing that scales with the text around it, and can be saved as `name`.svg."""
    return html(
        t'<figure><figcaption>{title} <button class="link" data-save="{name}.svg">Download SVG</button></figcaption>'
        t'<div class="drawing" tabindex="0" role="img" aria-label="{title}">'
        t'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        t'style="--width:{width / 15:.1f}em" data-testid="{name}">'
        t'<g font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="15" text-anchor="middle" '
        t'fill="{palette.LIGHT_INK}">{shapes}</g></svg></div></figure>'
    )


def text_width(text: str) -> int:
    """About how wide a text is in a drawing."""
    return sum(16 if east_asian_width(char) in "WF" else 9 for char in text)
