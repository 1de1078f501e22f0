"""A scene is the markup for all the steps of one word. Its elements say at which steps they show or stand out."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from unicodedata import east_asian_width

from explorer.analysis.trace.replay import Replay
from explorer.tokenizer.pieces import Spelling, readable
from explorer.views import palette
from explorer.views.marks import label
from explorer.wording import counted

_MOST_NAMED = 8
_PIECE_CHARS = 52


@dataclass(frozen=True)
class Scene:
    stage: str  # the pieces
    captions: list[str]  # one for each step
    figure: str = ""
    most_pieces: int = 1  # in a row at any step, so that they can be sized to fit

    @property
    def html(self) -> str:
        captions = "".join(f"<p{at(step)}>{caption}</p>" for step, caption in enumerate(self.captions))
        return (
            f'<div class="stage" tabindex="0" role="group" aria-label="Pieces" data-testid="pieces" '
            f'style="--pieces:{self.most_pieces}">{self.stage}</div>'
            f'<div class="caption" aria-live="polite" data-testid="caption">{captions}</div>'
            f'<div class="figures">{self.figure}</div>'
        )


def during(first: int, end: int | None) -> str:
    """The attribute of an element that shows from step `first` until just before step `end`."""
    return f' data-from="{first}"' + ("" if end is None else f' data-until="{end}"')


def at(step: int) -> str:
    return during(step, step + 1)


def marked(look: str, steps: Iterable[int]) -> str:
    """The attribute of an element that takes the class `look`, which is hot or rival, at some steps."""
    listed = " ".join(map(str, steps))
    return f' data-{look}="{listed}"' if listed else ""


def colour(index: int) -> int:
    return index % len(palette.LIGHT_TOKENS)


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

    def element(self, tag: str, piece: str, attributes: str = "") -> str:
        plain, raw = self.plain(piece), label(piece, _PIECE_CHARS)
        return f"<{tag}{attributes}" + f' data-raw="{escape(raw)}"' * (raw != plain) + f">{escape(plain)}</{tag}>"

    def code(self, piece: str) -> str:
        return self.element("code", piece)

    def codes(self, pieces: Iterable[str]) -> str:
        return " ".join(map(self.code, pieces))

    def chip(self, piece: str, look: str = "", attributes: str = "", note: str = "") -> str:
        note = note and f"<small>{note}</small>"
        return f'<span class="piece {look}"{attributes}>{self.element("bdi", piece)}{note}</span>'

    def tokens(self, replay: Replay, first_colour: int, attributes: str = "") -> str:
        """A word's final tokens, with their ids."""
        chips = (
            self.chip(token.piece, f"c{colour(index)}", attributes, f"id {token.id}")
            for index, token in enumerate(replay.tokens, first_colour)
        )
        return "".join(chips) or self.chip(replay.word, "lost", attributes, "lost")

    def some(self, pieces: Iterable[str]) -> str:
        distinct = list(dict.fromkeys(pieces))
        return self.codes(distinct[:_MOST_NAMED]) + " …" * (len(distinct) > _MOST_NAMED)


def frames(stages: Iterable[str]) -> str:
    return "".join(f'<span class="frame"{at(step)}>{stage}</span>' for step, stage in enumerate(stages))


def given_up(speller: Speller, replay: Replay) -> str:
    """The end of a sentence about a word that the model has no pieces for."""
    if replay.tokens:
        return f"the whole word becomes the unknown token, {speller.code(replay.tokens[0].piece)}."
    return "the word is lost. The real tokenizer would fail here: its unknown token is not in the vocabulary."


def outcome(count: int) -> str:
    return f"<b>{counted(count, 'token')}</b>"


def svg(name: str, title: str, width: float, height: float, shapes: Iterable[str]) -> str:
    """A drawing that scales with the text around it, and can be saved as `name`.svg."""
    return (
        f'<figure><figcaption>{title} <button class="link" data-save="{name}.svg">Download SVG</button></figcaption>'
        f'<div class="drawing" tabindex="0" role="img" aria-label="{title}">'
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:g} {height:g}" '
        f'style="--width:{width / 15:.1f}em" data-testid="{name}">'
        '<g font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="15" text-anchor="middle" '
        f'fill="{palette.LIGHT_INK}">{"".join(shapes)}</g></svg></div></figure>'
    )


def text_width(text: str) -> int:
    """About how wide a text is in a drawing."""
    return sum(16 if east_asian_width(char) in "WF" else 9 for char in text)
