"""Put a passage's scenes together with the controls, and with a form that reads without any script."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from markupsafe import Markup

from explorer.analysis.trace.bpe import BpeReplay, Shortcut
from explorer.analysis.trace.passage import PASSAGE_CHARS, Passage, most_instructive, parts, words_within
from explorer.analysis.trace.records import WordTrace
from explorer.analysis.trace.replay import AddedTokenReplay, Replay
from explorer.analysis.trace.result import Trace
from explorer.analysis.trace.unigram import UnigramReplay
from explorer.analysis.trace.wordlevel import LookUp
from explorer.analysis.trace.wordpiece import WordPieceReplay
from explorer.tokenizer.pieces import Spelling
from explorer.views.captions import loss_note
from explorer.views.embed import embed
from explorer.views.markup import NOTHING, folded, html, problem, quiet, spaced
from explorer.views.static import segmentation_body
from explorer.views.stepper import lookups
from explorer.views.stepper.lattice import unigram_scene
from explorer.views.stepper.merges import merge_scene
from explorer.views.stepper.scene import Scene, Speller

SHEETS = ("transport.css", "stepper.css")
# Only a single token can take so many, such as a long run of unknown characters.
_MOST_STEPS_OF_A_WORD = 101
_MOST_SYMBOLS_AT_ONCE = 2000
_AS_WRITTEN = Speller(Spelling())


@dataclass(frozen=True)
class Stepper:
    words: list[WordTrace]
    scenes: list[Scene]  # one for each word, then perhaps one for all of them
    buttons: Markup
    notes: Markup = NOTHING

    def data(self, position: int | None = None) -> dict[str, Any]:
        """What `stepper.js` takes. It opens on the word at a position in the trace, or else on an instructive one."""
        return {
            "buttons": self.buttons,
            "notes": self.notes,
            "scenes": [{"html": scene.body, "last": len(scene.captions) - 1} for scene in self.scenes],
            "spans": [(word.start, word.end) for word in self.words],
            "opening": self._opening(position),
        }

    def _opening(self, position: int | None) -> int:
        if position is None:
            return most_instructive(self.words)
        return next((index for index, word in enumerate(self.words) if word.end > position), len(self.words) - 1)

    def notebook_html(self) -> str:
        opening = self._opening(None)
        words = [
            _steps_table(word, scene, is_open=index == opening)
            for index, (word, scene) in enumerate(zip(self.words, self.scenes, strict=False))
        ]
        return embed(NOTHING.join(words) + self.notes, SHEETS, module="stepper.js", data=self.data())


def stepper(passage: Passage, is_whole: bool = True) -> Stepper:
    """`is_whole` says whether the passage is all of the text."""
    return replace(_stepper(passage.words, "Whole text" if is_whole else "Whole passage"), notes=_notes(passage))


def _stepper(whole_words: list[WordTrace], all_of_them: str) -> Stepper:
    words = [part for word in whole_words for part in parts(word)]
    colours = accumulate((len(word.ids) for word in words), initial=0)
    scenes = [_scene(_speller(word), word.replay, first) for word, first in zip(words, colours, strict=False)]
    buttons = [_speller(word).element("button", word.text, html(t' data-scene="{n}"')) for n, word in enumerate(words)]
    if len(words) > 1 and sum(len(word.text) for word in words) <= _MOST_SYMBOLS_AT_ONCE:
        speller, replays = Speller(words[0].spelling), [word.replay for word in whole_words]
        if any(isinstance(replay, BpeReplay) for replay in replays):
            scenes.append(merge_scene(speller, replays, 0))
        else:
            scenes.append(lookups.word_by_word_scene(speller, [word.replay for word in words], 0))
        buttons.insert(0, html(t'<button class="all" data-scene="{len(words)}">{all_of_them}</button>'))
    return Stepper(words, scenes, NOTHING.join(buttons))


def _speller(word: WordTrace) -> Speller:
    return _AS_WRITTEN if isinstance(word.replay, AddedTokenReplay) else Speller(word.spelling)


def _scene(speller: Speller, replay: Replay, first_colour: int) -> Scene:
    match replay:
        case _ if replay.last_step > _MOST_STEPS_OF_A_WORD:
            return lookups.result_scene(speller, replay, first_colour)
        case BpeReplay():
            return merge_scene(speller, [replay], first_colour)
        case Shortcut():
            return lookups.shortcut_scene(speller, replay, first_colour)
        case WordPieceReplay():
            return lookups.wordpiece_scene(speller, replay, first_colour)
        case UnigramReplay():
            return unigram_scene(speller, replay, first_colour)
        case LookUp():
            return lookups.wordlevel_scene(speller, replay, first_colour)
    return lookups.added_scene(speller, replay, first_colour)


def _notes(passage: Passage) -> Markup:
    traced, remarks = passage.trace, list(_remarks(passage))
    if not traced.agrees:
        return html(
            t'<p class="problem" role="alert">These steps do not end with the tokenizers library\'s ids, which is a '
            t"fault in the explorer. Trust these, the library's tokens.</p>{segmentation_body(traced.segmentation)}"
        ) + quiet(spaced(remarks))
    if passage.words:
        subject = "The other tokens have" if traced.segmentation.failure else "Ends with"
        remarks.insert(0, html(t'<span class="good">✓ {subject} the same ids as in the tokenizers library.</span>'))
    return problem(loss_note(traced.segmentation)) + quiet(spaced(remarks))


def _remarks(passage: Passage) -> Iterator[str]:
    outline = passage.trace.segmentation.tokenizer.outline
    if not passage.words:
        yield "No word reaches the model. Type some text to see its steps."
    if outline.model == "BPE" and not outline.merges:
        yield "This file has no merges at all, so every starting piece is a token."
    if passage.trace.dropout:
        yield f"Dropout is off here. The file would skip each merge with probability {passage.trace.dropout:g}."
    if any(word.is_part or len(parts(word)) > 1 for word in passage.words):
        cause = "A long word is" if outline.stages["pre_tokenizer"] else "With no pre-tokenizer the text is one word,"
        yield f"{cause} shown in parts. No token crosses from one part to the next."
    if not passage.in_context:
        yield (
            f"The text has no safe cut near here, so {len(passage.trace.segmentation.text):,} characters were traced "
            "as a text of their own. Tokens at their ends may differ from the whole text's."
        )


def _steps_table(word: WordTrace, scene: Scene, is_open: bool) -> Markup:
    speller = _speller(word)
    steps = word.steps if len(word.steps) == len(scene.captions) else word.steps[-1:]
    rows = (
        html(t"<tr><td>{step.number}</td><td>{speller.codes(step.pieces)}</td><td>{caption}</td></tr>")
        for step, caption in zip(steps, scene.captions, strict=True)
    )
    summary = html(t"{speller.code(word.text)} → {speller.codes(steps[-1].pieces)}")
    return folded(summary, html(t"<table><tr><th>Step</th><th>Pieces</th><th>Why</th></tr>{rows}</table>"), is_open)


def trace_html(traced: Trace) -> str:
    length = len(traced.segmentation.text)
    view = stepper(Passage(words_within(traced.words, 0, PASSAGE_CHARS), traced), is_whole=length <= PASSAGE_CHARS)
    if length > PASSAGE_CHARS:
        more = f"The first {PASSAGE_CHARS} of {length:,} characters. Each item of .words displays itself."
        view = replace(view, notes=view.notes + quiet(more))
    return view.notebook_html()


def word_html(word: WordTrace) -> str:
    shown = words_within([word], word.start, word.start + PASSAGE_CHARS)
    notes = quiet("Only the start of this long word is shown." if shown != [word] else None)
    return replace(_stepper(shown, "Whole word"), notes=notes).notebook_html()
