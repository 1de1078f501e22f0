"""A chat's tokens, turn by turn, with who wrote each and whether it is trained on."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np
from markupsafe import Markup

from explorer.analysis.chat.records import Turn
from explorer.analysis.chat.result import Chat
from explorer.views.captions import legend_html
from explorer.views.cell_markup import Style
from explorer.views.embed import embed
from explorer.views.findings import example_html, finding_html
from explorer.views.marks import label
from explorer.views.markup import NOTHING, figures, html, paragraph, quiet
from explorer.views.static import painted_end, panel_html
from explorer.views.tables import number
from explorer.views.tokens import Painting, paint
from explorer.wording import counted

_ROLE_LOOKS = {None: "none", "system": "system", "developer": "system", "user": "user", "assistant": "assistant"}
MASK_SWITCH = Markup('<label class="switch"><input type="checkbox" role="switch" name="mask">Loss mask</label>')


def _role_look(turn: Turn) -> str:
    return f"role-{_ROLE_LOOKS.get(turn.role, 'tool')}"


def turn_name(turn: Turn) -> str:
    if turn.message is None:
        return "generation prompt" if turn.role else "template"
    return f"{turn.message + 1} {label(turn.role or '', 20)}"


def paint_chat(chat: Chat, start: int, end: int, style: Style) -> Painting:
    rendered = chat.rendered
    marks, turns, has_mask = rendered.marks, rendered.rendering.turns, chat.trained_tokens is not None

    def token_looks(index: int) -> list[str]:
        looks = ["trained" if marks.trained[index] else "untrained"] if has_mask else []
        if turns:
            writer = "by-message" if marks.from_message[index] else "by-template"
            looks += [_role_look(turns[rendered.turn_of_token[index]]), writer, "odd" if index % 2 else "even"]
        return [*looks, "typed"] if marks.typed_special[index] else looks

    painting = paint(chat.segmentation, start, end, replace(style, token_looks=token_looks))
    painting.looks.discard("special")  # here it is usually the template's, and is not typed
    _add_turn_labels(chat, painting, start, end, style.standalone)
    return painting


def _add_turn_labels(chat: Chat, painting: Painting, start: int, end: int, as_text: bool) -> None:
    """The style sheet draws a label, so copying the text leaves it out."""
    rendered, turns = chat.rendered, chat.rendered.rendering.turns or []
    edges = rendered.turn_of_token.searchsorted(np.arange(len(turns) + 1)).tolist()
    for index, turn in reversed(list(enumerate(turns))):
        size = edges[index + 1] - edges[index]
        if size and start <= (position := int(chat.segmentation.alignment.starts[edges[index]])) < end:
            name, look = f"{turn_name(turn)} · {counted(size, 'token')}", f"turn {_role_look(turn)}"
            cell = t'<span class="{look}" data-label="{name}"></span>'
            if as_text:
                cell = t'<small class="{look}" style="display:block">{name}</small>'
            place = bisect_left(painting.starts, position)
            painting.cells.insert(place, html(cell))
            painting.starts.insert(place, position)


def figure_phrases(chat: Chat) -> list[str]:
    phrases = [counted(chat.count, "token")]
    if chat.template_share is not None:
        phrases.append(f"{chat.template_tokens:,} from the template ({number(chat.template_share, 'share')})")
    return phrases if chat.trained_tokens is None else [*phrases, f"{chat.trained_tokens:,} trained"]


def mask_basis(chat: Chat) -> str:
    if chat.has_markers:
        return "The mask is that of the template's {% generation %} markers, as transformers gives it."
    if chat.trained_tokens is None:
        return "The mask is not known."
    return (
        "The mask is worked out: each answer, and the token that ends its turn. The template has no {% generation %} "
        "markers, so transformers' own mask would be all zeros."
    )


def notes_html(chat: Chat) -> Markup:
    findings = (finding_html(each, example_html(each)) for each in chat.findings)
    return html(t"{paragraph(mask_basis(chat), 'quiet of-trained')}{findings}")


def token_sentence(chat: Chat, index: int) -> Markup:
    """For a token's card."""
    rendered, turns = chat.rendered, chat.rendered.rendering.turns
    if not turns or not 0 <= index < chat.count:
        return NOTHING
    turn = turns[rendered.turn_of_token[index]]
    place = (
        "outside any message" if turn.message is None else f"in message {turn.message + 1} ({label(turn.role or '')})"
    )
    writer = "the message" if rendered.marks.from_message[index] else "the template"
    return paragraph(
        f"Written by {writer}, {place}. It is {'' if rendered.marks.trained[index] else 'not '}trained on."
    )


def chat_html(chat: Chat) -> str:
    painting = paint_chat(chat, 0, painted_end(chat.text), Style("ids", standalone=True))
    heading = figures(figure_phrases(chat)) + MASK_SWITCH
    panel = panel_html(chat.segmentation, heading, painting, notes_html(chat) + quiet(chat.caveat))
    body = html(t'<div class="chat">{panel}<div class="legend">{legend_html(painting.looks)}</div></div>')
    return embed(body, module="hover.js")
