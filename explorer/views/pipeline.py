"""The pipeline as a line of stages, each with what it does and what came out."""

from collections.abc import Iterator
from itertools import accumulate, takewhile

from markupsafe import Markup

from explorer.analysis.pipeline.result import Pipeline
from explorer.analysis.pipeline.stages import Item, Sentence, Stage
from explorer.views.captions import loss_note, unseen_notes
from explorer.views.chips import chip, code, colour
from explorer.views.marks import change_html, label, text_html
from explorer.views.markup import NOTHING, html, paragraph, problem, quiet, spaced
from explorer.views.round_trip import round_trip_html
from explorer.wording import counted

_MOST_CHARS = 8000
_MOST_ITEMS = 2500
_SETTING_CHARS = 400
_COUNTED = {"pre-tokenizer": "word", "model": "token", "template": "token"}


def pipeline_body(pipeline: Pipeline) -> Markup:
    rows, segmentation = [], pipeline.segmentation
    framed = any(stage.name == "template" and stage.output and stage.changed for stage in pipeline.stages)
    for stage in pipeline.stages:
        notes = [problem(stage.problem)]
        if stage.name == "model":
            unseen = (paragraph(note, "loss") for note in unseen_notes(segmentation))
            notes = [problem(loss_note(segmentation)), *unseen]
        if stage is pipeline.stages[-1] and pipeline.round_trip and segmentation.text:
            notes.append(quiet("The post-processor's tokens were left out of the decoding." if framed else None))
            notes.append(html(t"<div>{round_trip_html(pipeline.round_trip, is_open=False)}</div>"))
        rows.append(_stage_html(stage, notes, always_shown=stage.name == "model" or stage is pipeline.stages[-1]))
    return html(t'<ol class="pipeline" data-testid="pipeline">{rows}</ol>')


def _stage_html(stage: Stage, notes: list[Markup], always_shown: bool) -> Markup:
    shown = stage.output if stage.changed or always_shown else None
    state = "absent" if stage.component is None else "active" if stage.changed else "idle"
    title = "Post-processor" if stage.name == "template" else stage.name.capitalize()
    verdict = ""
    if state == "idle" and not always_shown:
        verdict = "None in this text." if stage.name == "added tokens" else "No change to this text."
    elif shown and stage.name in _COUNTED:
        verdict = counted(len(shown), _COUNTED[stage.name])
    return html(
        t'<li class="{state}" data-testid="stage"><div class="which"><b>{title}</b> '
        t'<span class="quiet">{stage.component or "none"}</span></div>'
        t'<div class="what"><p>{_sentence_html(stage.sentence)} <span class="effect">{verdict}</span></p>'
        t"{shown and _output_html(stage, shown)}{notes}</div></li>"
    )


def _sentence_html(sentence: Sentence) -> Markup:
    settings = ("“space”" if setting == " " else code(setting, _SETTING_CHARS) for setting in sentence.settings)
    return html(t"{sentence.words}").format(*settings)


def _output_html(stage: Stage, items: list[Item]) -> Markup:
    starts = accumulate((len(item.text) + len(item.was or "") for item in items[:_MOST_ITEMS]), initial=0)
    count = sum(1 for _ in takewhile(lambda start: start < _MOST_CHARS, starts))
    shown = items[: min(count, _MOST_ITEMS)]
    is_clipped = len(shown) < len(items) or any(len(item.text) > _MOST_CHARS for item in shown)
    if stage.name in _COUNTED:
        inner, look = spaced(_chips(shown, coloured=stage.name != "pre-tokenizer")), "boxes"
    else:
        inner, look = NOTHING.join(map(_text_html, shown)), "running"
    more = quiet("Only the start is shown." if is_clipped else None)
    return html(t'<div class="output {look}" tabindex="0" style="white-space:pre-wrap">{inner}</div>{more}')


def _chips(items: list[Item], coloured: bool) -> Iterator[Markup]:
    index = 0
    for item in items:
        look = f"is-{item.kind}"
        if coloured and item.kind != "template":
            look, index = f"{look} c{colour(index)}", index + 1
        yield chip(label(item.text, _MOST_CHARS), look, item.id)


def _text_html(item: Item) -> Markup:
    if item.kind == "added":
        return chip(label(item.text), "is-added")
    text = item.text[:_MOST_CHARS]
    return text_html(text) if item.was is None else change_html(item.was[:_MOST_CHARS], text)
