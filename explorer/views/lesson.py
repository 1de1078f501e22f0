"""A lesson's prose as HTML, with its figures filled in."""

from collections.abc import Mapping
from html import escape

from explorer.analysis.lessons.figures import Listing, Quantity, Value
from explorer.analysis.lessons.lesson import Lesson
from explorer.analysis.lessons.prose import Figure, Prose, Run
from explorer.views import palette
from explorer.views.marks import label
from explorer.wording import counted

Values = Mapping[Figure, Value]

_TAGS = {"plain": "{}", "bold": "<b>{}</b>", "code": "<code>{}</code>"}


def intro_body(lesson: Lesson, values: Values) -> str:
    return f'<div class="prose" data-testid="lesson-intro">{_prose_html(lesson.intro, values)}</div>'


def outro_body(lesson: Lesson, values: Values) -> str:
    return (
        f'<div class="prose" data-testid="lesson-outro">{_prose_html(lesson.outro, values)}</div>'
        f'<div class="prose question" data-testid="lesson-question"><b>Try it</b>'
        f"<div>{_prose_html(lesson.question, values)}</div></div>"
    )


def _prose_html(prose: Prose, values: Values) -> str:
    def part_html(part: Run | Figure) -> str:
        return _TAGS[part.style].format(escape(part.text)) if isinstance(part, Run) else _value_html(values.get(part))

    return "".join(f"<p>{''.join(map(part_html, paragraph))}</p>" for paragraph in prose)


def _value_html(value: Value | None) -> str:
    """None is a figure that could not be worked out."""
    if isinstance(value, Listing) and value.items:
        chips = [
            f'<span class="item c{index % len(palette.LIGHT_TOKENS)}">{escape(label(item, 20))}</span>'
            for index, item in enumerate(value.items)
        ]
        return " ".join(chips + ["…"] * value.more)
    if isinstance(value, Listing):
        value = "nothing"
    elif isinstance(value, Quantity):
        value = counted(*value)
    return f'<b class="computed">{escape(value or "?")}</b>'
