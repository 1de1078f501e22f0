"""The Python side of the chat editor: a conversation from the browser in, HTML to paint out."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from markupsafe import Markup
from msgspec import Struct

from explorer.analysis.chat.formats import ChatFormat, TemplateText, chat_format, fallback_template
from explorer.analysis.chat.records import TemplateError
from explorer.analysis.chat.result import Chat, chat_from_json
from explorer.analysis.chat.template_findings import examine
from explorer.analysis.text import shared_prefix
from explorer.corpus.conversations import read_conversation, too_long_conversation
from explorer.errors import ExplorerError
from explorer.tokenizer.handle import Tokenizer
from explorer.views.captions import legend_html
from explorer.views.chat.exports import export
from explorer.views.chat.tokens import figure_phrases, notes_html, paint_chat, token_sentence
from explorer.views.live import Reply, answered, panel_reply
from explorer.views.live_messages import Viewport, converted, not_understood
from explorer.views.markup import NOTHING, figures, html, problem, quiet
from explorer.views.options import Options
from explorer.views.token_detail import detail_html
from explorer.views.tokens import Painting
from explorer.views.window import window

# The editor has controls of its own for these.
_NOT_VARIABLES = ("messages", "tools", "add_generation_prompt")
_MOST_VARIABLES = 24


class ChatUpdate(Viewport, rename="camel", kw_only=True):
    """Sent at each key press or scroll."""

    tokenizers: list[str]
    conversation: str | None  # None while the editor holds more than it may send
    options: Options
    positions: list[int | None]  # for each panel, the place to paint around; None follows the edit
    template: str | None = None  # what the template's editor holds, if there is one


class _Question(Struct):
    ask: Literal["detail", "caveats", "text", "ids", "csv", "json"]
    panel: int = 0
    key: int = 0
    count: int = 0


# Hears of an update, and answers with the first tokenizer's template, or with None for that model's own.
Keep = Callable[[ChatUpdate], TemplateText | None]


@dataclass
class _Panel:
    wanted: object = None  # the tokenizer and template that `format` is for
    format: ChatFormat | None = None
    latest: Chat | None = None  # the last that worked, to edit from
    error: ExplorerError | None = None
    position: int = 0

    def update(self, tokenizer: Tokenizer, template: TemplateText | None, conversation: str) -> None:
        earlier = self.latest
        try:
            if self.format is None or self.wanted != (tokenizer, template):
                self.wanted, self.format = (tokenizer, template), None
                self.format = chat_format(tokenizer, fallback_template(tokenizer) if template is None else template)
            self.latest, self.error = chat_from_json(tokenizer, self.format, conversation, earlier), None
        except ExplorerError as error:
            self.error = error
            return
        if earlier is None or earlier.tokenizer != tokenizer:
            self.position = 0
        elif earlier.text != self.latest.text:
            self.position = shared_prefix(earlier.text, self.latest.text)

    @property
    def chat(self) -> Chat:
        if self.error or not self.latest:
            raise self.error or not_understood()
        return self.latest

    def variables(self) -> list[str] | None:
        """Those that the template reads and the model does not set. A failure may be for want of one."""
        can_be_read = not self.error or (isinstance(self.error, TemplateError) and not self.error.is_syntax_error)
        if self.format is None or not can_be_read:
            return None
        outline = (examine(self.format) if self.error else self.chat.examined).outline
        given = {*_NOT_VARIABLES, *self.format.setup.variables}
        return [name for name in outline.inputs if name not in given][:_MOST_VARIABLES]


class LiveChat:
    """One editor, and its conversation under one or two models. Messages must arrive one at a time."""

    def __init__(self, find: Callable[[str], Tokenizer], keep: Keep) -> None:
        self._find, self._keep = find, keep
        self._panels: list[_Panel] = []

    def answer(self, message: Any) -> Reply:
        return answered(lambda: self._answer(message))

    def _answer(self, message: Any) -> Reply:
        asked = converted(message, ChatUpdate, _Question)
        if isinstance(asked, ChatUpdate):
            try:
                return self._update(asked)
            except ExplorerError as error:
                for panel in self._panels:
                    panel.error = error  # or what is copied next would be the previous conversation's
                raise
        if asked.ask == "caveats":
            return {"caveats": [NOTHING if each.error else quiet(each.chat.caveat) for each in self._panels]}
        if not 0 <= asked.panel < len(self._panels):
            raise not_understood()
        chat = self._panels[asked.panel].chat
        if asked.ask == "detail":
            card = detail_html(chat.segmentation, max(asked.key, 0), asked.count, links=True)
            return {"html": token_sentence(chat, asked.key) + card}
        return {"content": export(chat, asked.ask)}

    def _update(self, update: ChatUpdate) -> Reply:
        template = self._keep(update)
        if update.conversation is None:
            raise too_long_conversation()
        read_conversation(update.conversation)  # a fault in it is said once, and not for each model
        tokenizers = [self._find(name) for name in update.tokenizers[:2]]
        self._panels = [*self._panels, _Panel(), _Panel()][: len(tokenizers)]
        replies, looks = [], set()
        for index, (panel, tokenizer) in enumerate(zip(self._panels, tokenizers, strict=True)):
            panel.update(tokenizer, None if index else template, update.conversation)
            name = _name_html(tokenizer, template is not None and not index) if len(tokenizers) > 1 else NOTHING
            if panel.error:
                nowhere = {"start": 0, "end": 0, "chars": 0, "position": 0}
                replies.append(panel_reply(name, _error_html(panel), None, Painting()) | nowhere)
                continue
            if index < len(update.positions) and (scrolled_to := update.positions[index]) is not None:
                panel.position = max(scrolled_to, 0)
            chat = panel.chat
            start, end = window(chat.text, panel.position, update.rows, update.columns)
            painting = paint_chat(chat, start, end, update.options.style)
            looks |= painting.looks
            place = {"start": start, "end": end, "chars": len(chat.text), "position": panel.position}
            heading = name + figures(figure_phrases(chat))
            replies.append(panel_reply(heading, notes_html(chat), chat.count, painting) | place)
        first = self._panels[0] if self._panels else _Panel()
        line = first.error.line if isinstance(first.error, TemplateError) else None
        return {"panels": replies, "legend": legend_html(looks), "variables": first.variables(), "errorLine": line}


def _name_html(tokenizer: Tokenizer, has_chosen_template: bool) -> Markup:
    note = "" if tokenizer.outline.config.chat_templates else ", with the plain template"
    note = ", with your template" if has_chosen_template else note
    return html(t'<b class="name">{tokenizer.name}{note}</b> ')


def _error_html(panel: _Panel) -> Markup:
    error = panel.error
    if not isinstance(error, TemplateError) or not error.line:
        return problem(str(error))
    line = html(t'<p data-testid="error-line">Line {error.line:,}: <code>{error.source_line}</code></p>')
    return problem(str(error)) + line
