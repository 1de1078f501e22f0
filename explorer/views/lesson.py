"""A lesson's prose as HTML, with its figures filled in."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from explorer.analysis.lessons.figures import Items, Quantity, Value
from explorer.analysis.lessons.lesson import Lesson
from explorer.analysis.lessons.prose import Figure, Phrase, Prose
from explorer.views.chips import chip, colour
from explorer.views.marks import label
from explorer.views.markup import html, spaced
from explorer.wording import counted

Values = Mapping[Figure, Value]


def intro_body(lesson: Lesson, values: Values) -> Markup:
    return html(t'<div class="prose" data-testid="lesson-intro">{_prose_html(lesson.intro, values)}</div>')


def outro_body(lesson: Lesson, values: Values) -> Markup:
    return html(
        t'<div class="prose" data-testid="lesson-outro">{_prose_html(lesson.outro, values)}</div>'
        t'<div class="prose question" data-testid="lesson-question"><b>Try it</b>'
        t"<div>{_prose_html(lesson.question, values)}</div></div>"
    )


def _prose_html(prose: Prose, values: Values) -> Iterator[Markup]:
    def part_html(part: Phrase | Figure) -> str:
        if isinstance(part, Figure):
            return _value_html(values.get(part))
        tag = {"bold": "b", "code": "code"}.get(part.style)
        return html(t"<{tag}>{part.text}</{tag}>") if tag else part.text

    return (html(t"<p>{map(part_html, parts)}</p>") for parts in prose)


def _value_html(value: Value | None) -> Markup:
    """None is a figure that could not be worked out."""
    if isinstance(value, Items) and value.items:
        chips = [chip(label(item, 20), f"c{colour(index)}") for index, item in enumerate(value.items)]
        return spaced([*chips, "…"] if value.more else chips)
    if isinstance(value, Items):
        value = "nothing"
    elif isinstance(value, Quantity):
        value = counted(*value)
    return html(t'<b class="computed">{value or "?"}</b>')
