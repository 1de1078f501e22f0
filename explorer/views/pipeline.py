"""The pipeline as a line of stages, each with what it does and what came out."""

from collections.abc import Iterator
from html import escape
from itertools import accumulate, takewhile

from explorer.analysis.pipeline import Pipeline, Stage
from explorer.analysis.pipeline.stages import Item, Sentence
from explorer.views import palette
from explorer.views.captions import loss_note, unseen_notes
from explorer.views.embed import embed
from explorer.views.marks import detached_html, label, text_html
from explorer.views.round_trip import round_trip_html
from explorer.wording import counted

_MOST_CHARS = 8000
_MOST_ITEMS = 2500
_SETTING_CHARS = 400
_COUNTED = {"pre-tokenizer": "word", "model": "token", "template": "token"}


def pipeline_body(pipeline: Pipeline) -> str:
    rows = []
    framed = any(stage.name == "template" and stage.output and stage.changed for stage in pipeline.stages)
    for stage in pipeline.stages:
        problem = loss_note(pipeline.segmentation) if stage.name == "model" else stage.problem
        extra = f'<p class="problem">{escape(problem)}</p>' if problem else ""
        if stage.name == "model":
            extra += "".join(f'<p class="loss">{escape(note)}</p>' for note in unseen_notes(pipeline.segmentation))
        if stage is pipeline.stages[-1] and pipeline.round_trip and pipeline.segmentation.text:
            extra += '<p class="quiet">The template\'s tokens were left out of the decoding.</p>' * framed
            extra += f"<div>{round_trip_html(pipeline.round_trip)}</div>"
        rows.append(_stage_html(stage, extra, always_shown=stage.name == "model" or stage is pipeline.stages[-1]))
    return f'<ol class="pipeline" data-testid="pipeline">{"".join(rows)}</ol>'


def pipeline_html(pipeline: Pipeline) -> str:
    return embed(pipeline_body(pipeline), "pipeline.css")


def _stage_html(stage: Stage, extra: str, always_shown: bool) -> str:
    shown = stage.output if stage.changed or always_shown else None
    state = "absent" if stage.component is None else "active" if stage.changed else "idle"
    verdict = ""
    if state == "idle" and not always_shown:
        verdict = "None in this text." if stage.name == "added tokens" else "No change to this text."
    elif shown and stage.name in _COUNTED:
        verdict = counted(len(shown), _COUNTED[stage.name])
    return (
        f'<li class="{state}" data-testid="stage"><div class="which"><b>{stage.name.capitalize()}</b> '
        f'<span class="quiet">{stage.component or "none"}</span></div>'
        f'<div class="what"><p>{_sentence_html(stage.sentence)} <span class="effect">{verdict}</span></p>'
        f"{_output_html(stage, shown) if shown else ''}{extra}</div></li>"
    )


def _sentence_html(sentence: Sentence) -> str:
    settings = (
        "“space”" if setting == " " else f"<code>{escape(label(setting, _SETTING_CHARS))}</code>"
        for setting in sentence.settings
    )
    return escape(sentence.words).format(*settings)


def _output_html(stage: Stage, items: list[Item]) -> str:
    starts = accumulate((len(item.text) + len(item.was or "") for item in items[:_MOST_ITEMS]), initial=0)
    count = sum(1 for _ in takewhile(lambda start: start < _MOST_CHARS, starts))
    shown = items[: min(count, _MOST_ITEMS)]
    clipped = len(shown) < len(items) or any(len(item.text) > _MOST_CHARS for item in shown)
    more = '<p class="quiet">Only the start is shown.</p>' * clipped
    if stage.name in _COUNTED:
        inner, look = " ".join(_chips(shown, coloured=stage.name != "pre-tokenizer")), "boxes"
    else:
        inner, look = "".join(map(_stretch_html, shown)), "prose"
    return f'<div class="output {look}" tabindex="0" style="white-space:pre-wrap">{inner}</div>{more}'


def _chips(items: list[Item], coloured: bool) -> Iterator[str]:
    colour = 0
    for item in items:
        look = item.kind
        if coloured and item.kind != "template":
            look, colour = f"{look} c{colour % len(palette.LIGHT_TOKENS)}", colour + 1
        number = "" if item.id is None else f"<sub>{item.id}</sub>"
        yield f'<span class="box is-{look}"><code>{escape(label(item.text, _MOST_CHARS))}</code>{number}</span>'


def _stretch_html(item: Item) -> str:
    if item.kind == "added":
        return f'<span class="box is-added"><code>{escape(label(item.text))}</code></span>'
    if item.was is None:
        return text_html(item.text[:_MOST_CHARS])
    sides = (("del", item.was), ("ins", item.text))
    return "".join(f"<{tag}>{detached_html(text[:_MOST_CHARS], True)}</{tag}>" for tag, text in sides if text)
